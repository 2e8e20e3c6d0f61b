<tool id="solvplug_train" name="Train a model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on your own measurements, with solvplug</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_training.xml</import>
    </macros>
    <expand macro="requirements" package="solvplug-train" operation="operation_2426"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug train
@MEASUREMENTS@
@FAMILY_OPTIONS@
--name ${quote(str($name))}
--packed model.zip --card card.md --metrics metrics.tsv
@NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="measurements"/>
        <param argument="--name" type="text" value="in-house@1" optional="false" label="Name of the new model" help="Every prediction carries it. After the @ comes the version, a whole number.">
            <expand macro="as_typed"/>
            <validator type="regex" message="Use letters, digits, dots and hyphens, as in in-house@1.">^[A-Za-z0-9][A-Za-z0-9._+-]*(@[0-9]+)?$</validator>
        </param>
        <expand macro="family"/>
        <expand macro="measurement_columns"/>
    </inputs>
    <outputs>
        <data name="packed" format="zip" from_work_dir="model.zip" label="Model ${name}"/>
        <data name="card" format="txt" from_work_dir="card.md" label="About the model ${name}"/>
        <expand macro="scores"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="measurements" value="in_house.csv" ftype="csv"/>
            <param name="solvent" value="CCO"/>
            <param name="name" value="lab@3"/>
            <conditional name="learner">
                <param name="family" value="cspr"/>
                <param name="method" value="pls"/>
            </conditional>
            <section name="validation">
                <param name="folds" value="2"/>
            </section>
            <section name="reading">
                <param name="smiles_column" value="1"/>
                <param name="target_column" value="3"/>
                <param name="quantity" value="log_s"/>
            </section>
            <output name="packed" ftype="zip">
                <assert_contents>
                    <has_archive_member path=".*manifest.json">
                        <has_text text="&quot;family&quot;: &quot;cspr&quot;"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="card">
                <assert_contents>
                    <has_text text="lab@3"/>
                </assert_contents>
            </output>
            <output name="predictions">
                <assert_contents>
                    <has_n_lines n="41"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
        </test>
        <test expect_failure="true">
            <param name="measurements" value="measured.tsv" ftype="tabular"/>
            <conditional name="learner">
                <param name="family" value="mlsolva-gcn"/>
                <param name="epochs" value="1"/>
            </conditional>
            <assert_command>
                <has_text text="--family mlsolva-gcn --epochs 1"/>
            </assert_command>
            <assert_stderr>
                <has_text text="no column of measured solvation free energy"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes a model from your own solubilities or solvation free energies, and measures it on compounds that it was not shown.
To use it, choose *One that I trained or uploaded* as the model in any other solvplug tool. An administrator can install
it for everyone.

For a handful of measurements you need no training: give them to *Predict solubility* or a screen as *Your own solubility
measurements*.

**Example**

Upload a sheet with the columns ``smiles``, ``solvent``, ``temperature_c`` and ``mg_ml`` for 100 compounds of your series,
and run with the defaults. *Accuracy* shows the error before and after training. Use the new model only if it is lower.

@HELP_SCORES@

**Limits**

A table with too few different compounds is refused, and the message says how many are needed. A model trained from
scratch knows only chemistry like that in your table. CSPR needs at least 20 compounds in each solvent, near room
temperature, and a solvent that xTB knows. Values are for neutral compounds in pure solvents.
    ]]></help>
    <expand macro="citations"/>
</tool>
