<tool id="solvplug_evaluate" name="Check a model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>against your measurements, with solvplug</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_training.xml</import>
    </macros>
    <expand macro="requirements" package="solvplug-train" operation="operation_2428"/>
    <command detect_errors="exit_code"><![CDATA[
@IMPORT_QUOTE@
solvplug evaluate
@MEASUREMENTS@
#if $subject.kind == 'model'
    #set $model = $subject.model
    @MODEL@
#else
    #set $learner = $subject.learner
    #set $validation = $subject.validation
    @FAMILY_OPTIONS@
    --split $subject.split
    #if $learner.family == 'cspr' and $learner.analyses
        --analyses analyses
    #end if
#end if
--output metrics.tsv --report report.md
@NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="measurements"/>
        <conditional name="subject">
            <param name="kind" type="select" label="What to check">
                <option value="model" selected="true">A finished model</option>
                <option value="family">A kind of model, by cross-validation on this table</option>
            </param>
            <when value="model">
                <expand macro="model"/>
            </when>
            <when value="family">
                <expand macro="family">
                    <param argument="--analyses" type="boolean" checked="false" label="Also analyse the descriptors" help="Their correlations, principal components and importance, and the error when each is left out."/>
                </expand>
                <param argument="--split" type="select" label="What is held out">
                    <option value="solute" selected="true">Whole compounds: the error to expect on new ones</option>
                    <option value="solute-cluster">Clusters of similar compounds: the error on new chemistry</option>
                    <option value="solvent-cluster">Clusters of similar solvents: the error in new solvents</option>
                    <option value="random">Random rows: flattering, as a compound can be on both sides</option>
                </param>
            </when>
        </conditional>
        <expand macro="measurement_columns"/>
    </inputs>
    <outputs>
        <data name="report" format="txt" from_work_dir="report.md" label="Report (${on_string})"/>
        <expand macro="scores"/>
        <collection name="descriptor_analyses" type="list" label="Descriptor analyses (${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(?P&lt;ext&gt;png|tsv|csv))" directory="analyses"/>
            <filter>subject["kind"] == "family" and subject["learner"].get("analyses")</filter>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="measurements" value="in_house.csv" ftype="csv"/>
            <conditional name="subject">
                <param name="kind" value="family"/>
                <conditional name="learner">
                    <param name="family" value="cspr"/>
                    <param name="method" value="mlr"/>
                    <param name="analyses" value="true"/>
                </conditional>
                <section name="validation">
                    <param name="folds" value="2"/>
                </section>
            </conditional>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="[^\t]+\t40\t.*" min="1"/>
                </assert_contents>
            </output>
            <expand macro="test_picture"/>
            <output_collection name="descriptor_analyses" type="list" min="4"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Compares predictions with your measurements, so that you know how far to trust a model for your chemistry. You get the
accuracy, every row beside its prediction, the largest errors with their functional groups, and a picture.

**Example**

Upload a sheet with the columns ``smiles``, ``solvent`` and ``mg_ml``, and run with the defaults. An RMSE of 0.7 means that
a typical prediction is off by a factor of five.

@HELP_SCORES@

**Limits**

A model looks better than it is on compounds that it was trained on, and the built-in models have seen many published
ones. Use measurements that it has not seen. Values are for neutral compounds in pure solvents.
    ]]></help>
    <expand macro="citations"/>
</tool>
