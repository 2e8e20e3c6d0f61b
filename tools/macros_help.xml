<macros>
    <token name="@HELP_INPUT@"><![CDATA[
**Your compounds**

Upload the file as it is, with the type left on *Auto-detect*: a table from Excel or as CSV with a column headed
``smiles``, or a SMILES, SDF, MOL or InChI file. Your own columns are kept: scroll right, past the results.
    ]]></token>
    <token name="@HELP_STATUS@"><![CDATA[
**How far to trust a number**

The columns that end in ``_low`` and ``_high`` are a 90% interval: about nine measurements in ten should fall inside
it. When two intervals overlap widely, the model cannot tell which value is larger. Then read ``status``:

- ``ok``: the compound and conditions resemble what the model learned from.
- ``extrapolated``: there is a number, but doubt it. ``note`` says why.
- ``failed``: there is no number. ``note`` says why, and the other rows are not affected.
    ]]></token>
    <token name="@HELP_LIMITS@"><![CDATA[
**Limits**

- Values are for the neutral compound. In water, pH can change an acid's or a base's behaviour by orders of magnitude.
- Salts and hydrates fail, unless you ask for the neutral parent. So do polymers, and elements that the model has no data for.
- Solvents must be pure: mixtures, buffers and brine are refused.
- The model does not know which polymorph or solvate you have.
- A prediction tells you what to try first. It does not replace a measurement or a safety assessment.
    ]]></token>
    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{lim2021mlsolva,
  author = {Lim, Hyuntae and Jung, YounJoon},
  title = {MLSolvA: solvation free energy prediction from pairwise atomistic interactions by machine learning},
  journal = {Journal of Cheminformatics}, volume = {13}, pages = {56}, year = {2021},
  doi = {10.1186/s13321-021-00533-z}
}</citation>
            <citation type="bibtex">@article{boobier2020solubility,
  author = {Boobier, Samuel and Hose, David R. J. and Blacker, A. John and Nguyen, Bao N.},
  title = {Machine learning with physicochemical relationships: solubility prediction in organic solvents and water},
  journal = {Nature Communications}, volume = {11}, pages = {5753}, year = {2020},
  doi = {10.1038/s41467-020-19594-z}
}</citation>
        </citations>
    </xml>
</macros>
