<tool id="solvplug_explain" name="Explain solvation" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>atom by atom, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="operation_0337"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug explain
@COMPOUNDS@
#if $solvent
    --solvent ${quote(str($solvent))}
#end if
@SOLVENT_COLUMN@
#if $against
    --against ${quote(str($against))}
#end if
@MODEL@
--plot picture.png
#if $interaction_plot
    --interaction-plot interactions.png
#end if
@RESULTS@
@NAME_COLUMNS@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="one_solvent" argument="--solvent" label="Solvent" help="Leave this empty for the solvent column of your table, or water if it has none."/>
        <expand macro="one_solvent" argument="--against" label="Compare with a second solvent" help="Shows which atoms make the compound prefer one to the other."/>
        <param argument="--interaction-plot" type="boolean" checked="false" label="Also draw the map of compound atoms against solvent atoms"/>
        <expand macro="model" target="dg_solv" family="joint|mlsolva"/>
        <expand macro="output_format"/>
        <expand macro="reading">
            <expand macro="solvent_column"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="results" label="Atom contributions"/>
        <expand macro="picture" label="Atom contributions"/>
        <expand macro="picture" name="interactions" label="Interaction map">
            <filter>interaction_plot</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="test_pasted"/>
            <param name="solvent" value="CC#N"/>
            <param name="against" value="hexane"/>
            <param name="interaction_plot" value="true"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="12"/>
                    <has_line_matching expression="acetonitrile\tCC#N\t\S*hexane\tCCCCCC\t\d+\tO\t-?\d\.\d{3}\t.*" n="2"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
            <expand macro="test_picture" name="interactions"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Divides the predicted solvation free energy among a compound's atoms, and colours the structure by it. There is one row for
each atom other than hydrogen, and ``contribution_kcal_mol`` adds up to the prediction. A negative share means that the
solvent stabilises that atom. The shares show how the model reasons; they cannot be measured. The pictures show the first
12 compounds.

**Example**

Paste ``CC(=O)Nc1ccc(O)cc1 paracetamol``, and compare water with the second solvent hexane. You get eleven rows, and the
picture shows which groups hold the compound in the water.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
