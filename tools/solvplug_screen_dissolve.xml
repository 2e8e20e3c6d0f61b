<tool id="solvplug_screen_dissolve" name="Find a solvent that dissolves" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a compound, with solvplug</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_screen.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug screen dissolve
#if str($temperature_c)
    --temperature-c $temperature_c
#end if
#if str($target_mg_ml)
    --target-mg-ml $target_mg_ml
#end if
@MEASURED@
@SCREEN@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <param argument="--temperature-c" type="float" optional="true" min="-100" max="250" label="Temperature (°C)" help="If empty: 25 °C, or the temperature column of your table if it has one."/>
        <param argument="--target-mg-ml" type="float" optional="true" min="0" label="Concentration that you need (mg/mL)" help="If you give one, each solvent is judged against it."/>
        <expand macro="screen_solvents"/>
        <expand macro="measured"/>
        <expand macro="solvent_filters"/>
        <expand macro="model" target="log_s"/>
        <expand macro="plot_kind">
            <option value="temperature">Solubility against temperature</option>
        </expand>
        <expand macro="output_format"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <expand macro="results" label="Solvents that dissolve"/>
        <expand macro="picture" label="Solvents that dissolve"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_pasted"/>
            <param name="temperature_c" value="30"/>
            <param name="target_mg_ml" value="50"/>
            <param name="typed_solvents" value="heptane&#10;ethanol&#10;methanol&#10;toluene&#10;acetone"/>
            <section name="filters">
                <param name="min_ich_class" value="3"/>
                <param name="worst_chem21" value="hazardous"/>
                <param name="min_bp_c" value="60"/>
                <param name="max_bp_c" value="150"/>
                <param name="top" value="5"/>
            </section>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="1\tethanol\t.*\tparacetamol"/>
                    <has_line_matching expression="2\t(n-)?heptane\t.*"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Ranks solvents by how much of your compound they should dissolve at one temperature, best first. ``pred_mg_ml`` is mg in
one mL of the solution; ``pred_mg_ml_solvent`` is the mg that one mL of solvent takes up, which is what you weigh out.

@HELP_SCREEN@

**Example**

Paste ``CC(=O)Nc1ccc(O)cc1 paracetamol`` and run. Polar solvents such as DMSO and methanol come near the top, and
hydrocarbons at the bottom. Measure one of them, give it under *Your own solubility measurements*, and run again for
narrower intervals.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
