<tool id="solvplug_solvation" name="Predict solvation free energy" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in any solvent, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug solvation
@COMPOUNDS@
@SOLVENTS@
@SOLVENT_COLUMN@
$reading.allow_all_failed
@MODEL@
@RESULTS@
@NAME_COLUMNS@
    ]]></command>
    <expand macro="pasted_compounds"/>
    <inputs>
        <expand macro="compounds"/>
        <expand macro="solvents"/>
        <expand macro="model" target="dg_solv"/>
        <expand macro="output_format"/>
        <expand macro="reading">
            <expand macro="solvent_column"/>
            <expand macro="allow_all_failed"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="results" label="Solvation free energy"/>
    </outputs>
    <tests>
        <!-- Every character that Galaxy or a shell might rewrite, in SMILES, names and a typed solvent. -->
        <test expect_num_outputs="1">
            <expand macro="test_pasted" text="CC#N it's &quot;$HOME&quot;; 5 µM&#10;F/C=C\F difluoroethene&#10;C[C@H](O)CC butanol&#10;C%10CCCCC%10 ring&#10;C1CC unclosed"/>
            <param name="solvent" value="7732-18-5,123-91-1"/>
            <param name="typed_solvents" value="CCC#N&#10;&#10;CCl₄"/>
            <expand macro="test_model" choice="mlsolva-gcn@1"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="21"/>
                    <has_line_matching expression="water\tO\t-[2-5]\.\d{3}\t.*\tmlsolva-gcn@1\tCC#N\t&quot;it's &quot;&quot;\$HOME&quot;&quot;; 5 µM&quot;"/>
                    <has_line_matching expression="1,4-dioxane\t\S+\t-?\d\.\d{3}\t.*\tF/C=C\\F\tdifluoroethene"/>
                    <has_line_matching expression="[^\t]*\tCCC#N\t-\d\.\d{3}\t.*\tC\[C@H\]\(O\)CC\tbutanol"/>
                    <has_line_matching expression="carbon tetrachloride\t\S+\t-\d\.\d{3}\t.*\tC%10CCCCC%10\tring"/>
                    <has_text text="&#9;failed&#9;" n="4"/>
                </assert_contents>
                <metadata name="column_names" value="solvent_name,solvent_smiles,pred_dg_kcal_mol,pred_dg_kcal_mol_low,pred_dg_kcal_mol_high,status,note,model,smiles,name"/>
            </output>
        </test>
        <test expect_num_outputs="1">
            <expand macro="test_dataset" file="pairs.tsv" type="tabular"/>
            <param name="output_format" value="sdf"/>
            <section name="reading">
                <param name="salts" value="parent"/>
                <param name="smiles_column" value="chemist's $tructure; &quot;A&quot;"/>
                <param name="solvent_column" value="3"/>
            </section>
            <output name="sdf" ftype="sdf">
                <assert_contents>
                    <has_line line="$$$$" n="3"/>
                    <has_text_matching expression="&lt;pred_dg_kcal_mol&gt;.*\n-\d+\.\d{3}\n" n="3"/>
                    <has_line line="ClCCl"/>
                    <has_line line="joint@1" n="3"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <expand macro="test_pasted"/>
            <param name="typed_solvents" value="wa'ter&quot;; echo $PATH"/>
            <assert_stderr>
                <has_text text="; echo $PATH"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts the free energy of moving a compound from the gas phase into a solvent, at 25 °C. The more negative
``pred_dg_kcal_mol`` is, the more the solvent stabilises the compound; 1.36 kcal/mol is a factor of ten. It leaves out
the cost of breaking up a crystal, so to learn how much dissolves, use *Predict solubility*.

**Example**

Paste ``Oc1ccccc1 phenol`` and pick water and hexane. You get two rows. The value in water is the more negative one,
because water forms hydrogen bonds with the OH group and hexane cannot.

@HELP_INPUT@
@HELP_STATUS@
@HELP_LIMITS@
    ]]></help>
    <expand macro="citations"/>
</tool>
