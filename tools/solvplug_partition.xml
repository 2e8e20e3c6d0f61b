<tool id="solvplug_partition" name="Predict log P" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>between any two solvents, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug partition
@COMPOUNDS@
@SOLVENTS@
@SOLVENT_COLUMN@
$reading.allow_all_failed
#if $against
    --against ${quote(str($against))}
#end if
@MODEL@
@RESULTS@
@NAME_COLUMNS@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="solvents" otherwise="the solvent column of your table, or octanol if it has none"/>
        <expand macro="one_solvent" argument="--against" value="water" label="The other phase" help="A positive log P means that the compound prefers the solvent above to this one."/>
        <expand macro="model" target="log_p"/>
        <expand macro="output_format"/>
        <expand macro="reading">
            <expand macro="solvent_column"/>
            <expand macro="allow_all_failed"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="results" label="log P"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_pasted" text="c1ccc2ccccc2c1 naphthalene&#10;OCC(O)CO glycerol"/>
            <param name="typed_solvents" value="heptane"/>
            <param name="against" value="O"/>
            <param name="results_first" value="false"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="\S+\tnaphthalene\t\S*heptane\t[^.]*\t[2-4]\.\d{3}\t.*"/>
                    <has_line_matching expression="\S+\tglycerol\t\S*heptane\t[^.]*\t-\d\.\d{3}\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts how a compound divides itself between two solvents at 25 °C. ``pred_log_p`` is log10 of its concentration in
your solvent over that in the other phase. Octanol against water is the usual log P, for water-saturated octanol; in every
other pair both solvents are taken as pure and dry. To plan a work-up, use *Find an extraction solvent*.

**Example**

Paste ``c1ccc2ccccc2c1 naphthalene`` and run. A log P near 3 means about a thousand times more in the octanol than in the water.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
