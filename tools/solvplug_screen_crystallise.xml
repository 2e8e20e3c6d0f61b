<tool id="solvplug_screen_crystallise" name="Find a crystallisation solvent" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with solvplug</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_screen.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug screen crystallise
#if str($process.hot_c)
    --hot-c $process.hot_c
#end if
#if str($process.cold_c)
    --cold-c $process.cold_c
#end if
--min-volumes $process.min_volumes
--max-volumes $process.max_volumes
@IMPURITY@
#if $impurity
    --impurity-percent $process.impurity_percent
#end if
@MEASURED@
@SCREEN@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="screen_solvents"/>
        <expand macro="measured"/>
        <expand macro="impurity" help="Shows how well it stays in the mother liquor."/>
        <section name="process" title="Temperatures and volumes" expanded="false">
            <param argument="--hot-c" type="float" optional="true" min="-100" max="250" label="Dissolve at (°C)" help="If empty: 80 °C, or 10 °C under the solvent's boiling point or the compound's melting point if that is lower."/>
            <param argument="--cold-c" type="float" optional="true" min="-100" max="250" label="Cool to (°C)" help="If empty: 5 °C, or just above the solvent's freezing point."/>
            <param argument="--min-volumes" type="float" value="3" min="0" label="Least practical volume (mL/g)"/>
            <param argument="--max-volumes" type="float" value="50" min="0" label="Greatest practical volume (mL/g)"/>
            <param argument="--impurity-percent" type="float" value="5" min="0" max="100" label="Amount of the impurity (% by weight)"/>
        </section>
        <expand macro="solvent_filters"/>
        <expand macro="model" target="log_s"/>
        <expand macro="plot_kind">
            <option value="temperature">Solubility against temperature</option>
        </expand>
        <expand macro="output_format"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <expand macro="results" label="Crystallisation solvents"/>
        <expand macro="picture" label="Crystallisation solvents"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_pasted"/>
            <param name="solvent" value="7732-18-5,67-63-0,71-43-2"/>
            <param name="measured" value="measured.tsv" ftype="tabular"/>
            <param name="impurity" value="N#C/C=C\c1ccc([N+](=O)[O-])cc1"/>
            <section name="process">
                <param name="hot_c" value="65"/>
                <param name="cold_c" value="0"/>
            </section>
            <param name="plot_kind" value="temperature"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_line_matching expression="rank\tsolvent_name\t.*yield_percent.*impurity.*"/>
                    <has_line_matching expression="3\tbenzene\t.*"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
            <assert_command>
                <has_text text="--hot-c 65.0 --cold-c 0.0"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Ranks solvents for a cooling crystallisation, practical choices first. For each it gives the hot and cold temperatures
(``hot_c``, ``cold_c``), the solubility at both, the mL of solvent that dissolve one gram when hot (``volumes_ml_g``), and
the most that can come out on cooling (``yield_percent``). It cannot tell whether the compound will nucleate or oil out.

@HELP_SCREEN@

**Example**

Paste ``CC(=O)Nc1ccc(O)cc1 paracetamol`` and run. To read a row: if a solvent takes up 100 mg/mL hot and 20 mg/mL cold,
one gram needs 10 mL, and 200 mg stay dissolved, so the yield is at most 80%.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
