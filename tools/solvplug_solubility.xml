<tool id="solvplug_solubility" name="Predict solubility" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in any solvent, hot or cold, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug solubility
@COMPOUNDS@
@SOLVENTS@
@SOLVENT_COLUMN@
$reading.allow_all_failed
#for $row in $temperatures
    --temperature-c $row.temperature_c
#end for
#if $reading.temperature_c_column
    --temperature-c-column ${quote(str($reading.temperature_c_column))}
#end if
#if $reading.mp_column
    --mp-column ${quote(str($reading.mp_column))}
#end if
@MEASURED@
@MODEL@
@RESULTS@
@NAME_COLUMNS@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="solvents"/>
        <repeat name="temperatures" title="Temperature" help="With none, the temperature_c or temperature_k column of your table is used, or else 25 °C.">
            <param argument="--temperature-c" type="float" value="25" min="-100" max="250" label="Temperature (°C)"/>
        </repeat>
        <expand macro="measured"/>
        <expand macro="model" target="log_s"/>
        <expand macro="output_format"/>
        <expand macro="reading">
            <expand macro="solvent_column"/>
            <expand macro="column" argument="--temperature-c-column" label="Column of temperatures in °C" help="Needed only if it is not headed temperature_c."/>
            <expand macro="column" argument="--mp-column" label="Column of measured melting points in °C" help="Needed only if it is not headed mp_c."/>
            <expand macro="allow_all_failed"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="results" label="Solubility"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_pasted"/>
            <param name="typed_solvents" value="all"/>
            <expand macro="test_model" choice="cspr-xtb@1"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="5"/>
                    <has_line_matching expression="solvent_name\tsolvent_smiles\ttemperature_c\tpred_log_s\t.*"/>
                    <has_line_matching expression="(water|ethanol|benzene|acetone)\t.*\t-?\d\.\d{3}\t.*\tcspr-xtb@1\t.*\tparacetamol" n="4"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <expand macro="test_dataset"/>
            <param name="solvent" value="64-17-5"/>
            <repeat name="temperatures">
                <param name="temperature_c" value="0"/>
            </repeat>
            <repeat name="temperatures">
                <param name="temperature_c" value="25"/>
            </repeat>
            <param name="measured" value="measured.tsv" ftype="tabular"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="13"/>
                    <has_line_matching expression="ethanol\t.*\tjoint@1\t4,4'-dichlorobiphenyl\t.*" n="2"/>
                    <has_line_matching expression=".*\tfailed\t.*salt.*\tsodium benzoate\t.*" n="2"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <expand macro="test_pasted" text="CCO ethanol&#10;CC(=O)[O-].[Na+] salt"/>
            <param name="typed_solvents" value="toluene"/>
            <section name="reading">
                <param name="strict" value="true"/>
            </section>
            <assert_stderr>
                <has_text text="salt"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts how much of each compound dissolves, in each solvent and at each temperature that you choose.

====================== ==========================================================================
``pred_log_s``         log10 of the solubility in mol/L: 0 is 1 M, and -3 is 1 mM
``pred_mg_ml``         mg in one mL of the saturated solution
``pred_mg_ml_solvent`` mg that one mL of solvent takes up, which is what you weigh out
====================== ==========================================================================

If you know a compound's melting point, put it in a column headed ``mp_c``: it improves the prediction.

**Example**

Paste ``CC(=O)Nc1ccc(O)cc1 paracetamol``, pick ethanol, and insert the temperatures 5 and 60. You get two rows. To read
one: paracetamol weighs 151 g/mol, so a log S of -1 would be 0.1 mol/L, or 15 mg/mL.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
