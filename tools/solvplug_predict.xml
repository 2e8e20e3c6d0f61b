<tool id="solvplug_predict" name="Run a chemprop model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>without PyTorch, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug predict
--test-path '$test_path'
#for $column in $molecules
    --smiles-columns=${quote(str($column.heading))}
#end for
#for $column in $numbers
    --descriptors-columns=${quote(str($column.heading))}
#end for
#if $model.source == 'history'
    #for $file in $model.files
        --model-paths '$file'
    #end for
#else
    --model-paths '$model.installed.fields.path'
#end if
--uncertainty-method $uncertainty_method
$training.add_h
$training.keep_h
$training.ignore_stereo
--jobs "\${GALAXY_SLOTS:-1}"
--output table.tsv
@NAME_COLUMNS@
    ]]></command>
    <inputs>
        <param argument="--test-path" type="data" format="@TABLE_FORMATS@" label="Table of SMILES" help="With a header, and one column for each molecule that the model takes."/>
        <conditional name="model">
            <param name="source" type="select" label="Model">
                <option value="history" selected="true">chemprop files in my history</option>
                <option value="installed">One that is installed on this server</option>
            </param>
            <when value="history">
                <param name="files" type="data" format="zip" multiple="true" label="Model files" help="chemprop 2 .pt or .ckpt files, which Galaxy calls zip, or a packed model. Several files are averaged."/>
            </when>
            <when value="installed">
                <expand macro="installed_model" target=".*" family="chemprop"/>
            </when>
        </conditional>
        <repeat name="molecules" title="Column of SMILES" help="In the order of training, which a chemprop file does not record: swapping solute and solvent gives wrong numbers. For a model of one molecule, the first column is the default.">
            <expand macro="heading"/>
        </repeat>
        <repeat name="numbers" title="Column of extra numbers" help="Such as temperature, in the order of training.">
            <expand macro="heading"/>
        </repeat>
        <param argument="--uncertainty-method" type="select" label="Uncertainty">
            <option value="none" selected="true">None</option>
            <option value="ensemble">The variance among several model files</option>
            <option value="mve">The variance that an MVE model predicts</option>
        </param>
        <section name="training" title="Options that the model was trained with" expanded="false">
            <param argument="--add-h" type="boolean" truevalue="--add-h" falsevalue="" checked="false" label="Hydrogens were added"/>
            <param argument="--keep-h" type="boolean" truevalue="--keep-h" falsevalue="" checked="false" label="Drawn hydrogens were kept"/>
            <param argument="--ignore-stereo" type="boolean" truevalue="--ignore-stereo" falsevalue="" checked="false" label="Stereochemistry was ignored"/>
        </section>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="chemprop predictions (${on_string})"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="test_path" value="solute_solvent.csv" ftype="csv"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="files" value="chemprop.pt" ftype="zip"/>
            </conditional>
            <repeat name="molecules">
                <param name="heading" value="solute"/>
            </repeat>
            <repeat name="molecules">
                <param name="heading" value="it's $olvent;"/>
            </repeat>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_line_matching expression="O\tCC#N\t-?\d+\.\d+"/>
                    <has_line_matching expression="O\tC1CC\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="test_path" value="solute_solvent.csv" ftype="csv"/>
            <conditional name="model">
                <param name="source" value="installed"/>
                <param name="installed" value="chemprop-dmpnn@1"/>
            </conditional>
            <repeat name="molecules">
                <param name="heading" value="solute"/>
            </repeat>
            <repeat name="molecules">
                <param name="heading" value="absent"/>
            </repeat>
            <assert_stderr>
                <has_text text="absent"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Runs a model that was trained with chemprop 2, for any property, and gives the columns that ``chemprop predict`` would: your
table, then the predictions in the units of training. A column that ends in ``_unc`` is a variance, not an interval. Nothing
inside a model file is ever run.

**Example**

Upload ``best.pt`` and a CSV with the columns ``solute`` and ``solvent``. Insert two columns of SMILES with those headings,
in the order that the model was trained with, and run.

**Limits**

As in chemprop, structures are used as typed, and nothing checks whether they resemble the training data. A SMILES that
cannot be read gets an empty prediction. Reaction models, chemprop 1 files and extra atom features are refused.
    ]]></help>
    <expand macro="citations"/>
</tool>
