<tool id="solvplug_screen_extract" name="Find an extraction solvent" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for a compound in water, with solvplug</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_screen.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug screen extract
--washes $washes
--volume-ratio $volume_ratio
@IMPURITY@
@SCREEN@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <param argument="--washes" type="integer" value="3" min="1" max="20" label="Number of washes"/>
        <param argument="--volume-ratio" type="float" value="1" min="0.001" max="1000" label="mL of solvent for each mL of water, in each wash"/>
        <expand macro="screen_solvents"/>
        <expand macro="impurity" help="Shows how well each solvent leaves it in the water."/>
        <expand macro="solvent_filters"/>
        <expand macro="model" target="log_p"/>
        <expand macro="plot_kind"/>
        <expand macro="output_format"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <expand macro="results" label="Extraction solvents"/>
        <expand macro="picture" label="Extraction solvents"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_pasted"/>
            <param name="washes" value="2"/>
            <param name="volume_ratio" value="0.5"/>
            <param name="typed_solvents" value="heptane&#10;EtOAc"/>
            <param name="impurity" value="Nc1ccc(O)cc1"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="rank\t.*recovery_percent.*selectivity.*"/>
                    <has_line_matching expression="1\tethyl acetate\t.*"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Ranks the solvents that form a second layer with water by how much of your compound they should take out of it. It gives
log P between the solvent and water, the ``recovery_percent`` after all the washes, and which layer is on top. The values
are for the neutral form, so first set the pH to keep an acid or a base neutral.

@HELP_SCREEN@

**Example**

Paste ``Cn1cnc2c1c(=O)n(C)c(=O)n2C caffeine`` and run. To read a row: at log P 0, each wash with an equal volume takes
half of what is left, so three washes recover 87.5%.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
