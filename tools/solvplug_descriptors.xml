<tool id="solvplug_descriptors" name="Compute solubility descriptors" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with xTB and solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="operation_3438"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug descriptors
@COMPOUNDS@
@SOLVENTS@
@SOLVENT_COLUMN@
$reading.allow_all_failed
--conformers $conformers
@RESULTS@
@NAME_COLUMNS@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="solvents"/>
        <param argument="--conformers" type="integer" value="1" min="1" max="50" label="Conformers" help="With more than one, values are averaged by Boltzmann population. Time grows in proportion."/>
        <expand macro="output_format"/>
        <expand macro="reading">
            <expand macro="solvent_column"/>
            <expand macro="allow_all_failed"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="results" label="Descriptors"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_pasted" text="CCCO propanol"/>
            <param name="solvent" value="67-64-1"/>
            <param name="conformers" value="2"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="21"/>
                    <has_line_matching expression="acetone\t\S+\t60\.\d+\t.*\tok\t.*\tpropanol"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Computes the 14 physical descriptors from which the CSPR models predict solubility, for use in models of your own: size
and surface, the dipole, partial charges, the solvation energy, and the gaps between the solute's and the solvent's frontier
orbitals. They come from GFN2-xTB on a force-field geometry. Energies and gaps are in hartree. ``MP`` repeats the melting
point in your table's ``mp_c`` column, if there is one.

**Example**

Paste ``CCCO propanol`` and pick acetone. You get one row; ``DeltaG_sol`` times 627.5 is xTB's solvation energy in kcal/mol.

@HELP_INPUT@

**Limits**

Only solvents that xTB knows can be used: 2-propanol and heptane, for example, are refused. Values depend on the conformer.
A compound that is too large, or whose calculation does not converge, has the ``status`` ``failed``, and ``note`` says why.
    ]]></help>
    <expand macro="citations"/>
</tool>
