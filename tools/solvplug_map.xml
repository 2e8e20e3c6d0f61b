<tool id="solvplug_map" name="Map a compound library" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>by how it is solvated, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="operation_3935"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug map
@COMPOUNDS@
#if $solvent
    --solvent ${quote(str($solvent))}
#end if
@MODEL@
--vectors $layout.vectors --perplexity $layout.perplexity --seed $layout.seed
--plot picture.png
@RESULTS@
@NAME_COLUMNS@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="one_solvent" argument="--solvent" label="Colour by the solvation free energy in" help="Leave this empty for the solvent column of your table, or water if it has none."/>
        <expand macro="model" target="dg_solv" family="joint|mlsolva"/>
        <section name="layout" title="Layout of the map" expanded="false">
            <param argument="--vectors" type="select" label="Place compounds by">
                <option value="learned" selected="true">What the model has learned about them</option>
                <option value="mol2vec">Their structure alone (Mol2vec)</option>
            </param>
            <param argument="--perplexity" type="float" value="30" min="1" max="200" label="Perplexity" help="Roughly how many neighbours each compound is kept close to."/>
            <param argument="--seed" type="integer" value="0" min="0" label="Random seed"/>
        </section>
        <expand macro="output_format"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <expand macro="results" label="Library map"/>
        <expand macro="picture" label="Library map"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_dataset"/>
            <param name="solvent" value="toluene"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="7"/>
                    <has_line_matching expression="toluene\t\S+(\t-?\d+\.\d+){5}\t.*" n="5"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws each compound as a point, so that compounds that solvents treat alike lie together (t-SNE). The colour is the
predicted solvation free energy in kcal/mol, and ``tsne_x`` and ``tsne_y`` in the table tell which point is which. Only
closeness has meaning: the axes, and the distances between clusters, have none. It needs at least three different compounds.

**Example**

Map a library of 500 compounds, and measure one compound from each cluster, to cover the library with few experiments.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
