<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.0</token>
    <import>macros_help.xml</import>

    <xml name="requirements" token_package="solvplug" token_operation="operation_2423" token_script="name_columns.py">
        <edam_topics>
            <edam_topic>topic_2258</edam_topic>
            <edam_topic>topic_3332</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">@PACKAGE@</requirement>
        </requirements>
        <required_files>
            <include path="@SCRIPT@"/>
        </required_files>
        <version_command>solvplug --version</version_command>
    </xml>

    <!-- Galaxy's sanitiser would rewrite # and \ in a SMILES. It is off for typed text, which therefore
         reaches a command only through quote(), or in a file. -->
    <token name="@IMPORT_QUOTE@">#from shlex import quote</token>
    <xml name="as_typed">
        <sanitizer sanitize="false"/>
        <validator type="length" max="100000" message="This is too long for a form: upload it as a dataset."/>
    </xml>
    <xml name="column" tokens="argument,label,help">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="Its heading, or its number counted from 1. @HELP@">
            <expand macro="as_typed"/>
        </param>
    </xml>
    <xml name="heading">
        <param name="heading" type="text" optional="false" label="Heading">
            <expand macro="as_typed"/>
            <validator type="empty_field"/>
        </param>
    </xml>

    <!-- Compounds -->
    <!-- Galaxy types Excel's plain CSV as "data" if it holds a µ or an é. solvplug tells formats by content. -->
    <token name="@TABLE_FORMATS@">csv,tsv,tabular,xlsx,txt,data</token>
    <token name="@FORMATS@">smi,sdf,mol,inchi,@TABLE_FORMATS@</token>
    <xml name="compounds">
        <conditional name="compounds">
            <param name="source" type="select" label="Where are your compounds?">
                <option value="dataset" selected="true">In a file in my history</option>
                <option value="pasted">I will paste them</option>
            </param>
            <when value="dataset">
                <param name="dataset" type="data" format="@FORMATS@" label="Compounds" help="A table with a column of SMILES (CSV, Excel or tabular), or a SMILES, SDF, MOL or InChI file. Galaxy suggests your newest dataset, which may be an earlier result."/>
            </when>
            <when value="pasted">
                <param name="text" type="text" area="true" optional="false" label="Compounds" help="One SMILES to a line, with a name after a space if you like: CC(=O)Nc1ccc(O)cc1 paracetamol. In ChemDraw, use Edit, Copy As, SMILES.">
                    <expand macro="as_typed"/>
                    <validator type="empty_field" message="Paste at least one SMILES."/>
                </param>
            </when>
        </conditional>
    </xml>
    <xml name="pasted_compounds">
        <configfiles>
            <configfile name="pasted"><![CDATA[#if $compounds.source == 'pasted'
$compounds.text
#end if
]]></configfile>
        </configfiles>
    </xml>
    <xml name="salts">
        <param argument="--salts" type="select" label="Salts and hydrates" help="The models know neutral compounds only, and a salt can dissolve very differently from its parent.">
            <option value="refuse" selected="true">Mark them as failed</option>
            <option value="parent">Predict for the neutral parent, with a note</option>
        </param>
    </xml>
    <xml name="reading">
        <section name="reading" title="Salts, columns and bad rows" expanded="false">
            <expand macro="salts"/>
            <expand macro="column" argument="--smiles-column" label="Column of structures" help="Needed only if it is not headed smiles or solute."/>
            <yield/>
            <param argument="--strict" type="boolean" truevalue="--strict" falsevalue="" checked="false" label="Stop at the first row that fails" help="Otherwise the row is marked as failed, with the reason, and the rest go on."/>
        </section>
    </xml>
    <xml name="allow_all_failed">
        <param argument="--allow-all-failed" type="boolean" truevalue="--allow-all-failed" falsevalue="" checked="false" label="Give a table even if every row fails" help="Turn this on for the parts of a split library, so that a part that holds only salts does not stop the merge."/>
    </xml>
    <token name="@COMPOUNDS@"><![CDATA[
#if $compounds.source == 'pasted'
    '$pasted'
#else
    '$compounds.dataset'
#end if
--salts $reading.salts
#if $reading.smiles_column
    --smiles-column ${quote(str($reading.smiles_column))}
#end if
$reading.strict
--jobs "\${GALAXY_SLOTS:-1}"
    ]]></token>

    <!-- Solvents -->
    <xml name="solvents" token_otherwise="the solvent column of your table, or water if it has none">
        <param argument="--solvent" type="select" multiple="true" optional="true" label="Solvents" help="Type part of the full name to search. Leave this empty for @OTHERWISE@.">
            <options from_data_table="solvplug_solvents"/>
        </param>
        <param name="typed_solvents" type="text" area="true" optional="true" label="Or type solvents" help="One to a line: a name, an abbreviation such as DCM, a CAS number or a SMILES. Pure solvents only. Type all for every solvent that the model covers.">
            <expand macro="as_typed"/>
        </param>
    </xml>
    <token name="@SOLVENTS@"><![CDATA[
#for $name in $solvent.value or []
    --solvent ${quote(str($name))}
#end for
#for $name in ($typed_solvents.value or '').splitlines()
    #if $name.strip()
        --solvent ${quote($name)}
    #end if
#end for
    ]]></token>
    <xml name="one_solvent" tokens="argument,label,help" token_value="">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="true" label="@LABEL@" help="A name, an abbreviation, a CAS number or a SMILES. @HELP@">
            <expand macro="as_typed"/>
        </param>
    </xml>
    <xml name="solvent_column">
        <expand macro="column" argument="--solvent-column" label="Column of solvents" help="Needed only if it is not headed solvent."/>
    </xml>
    <token name="@SOLVENT_COLUMN@"><![CDATA[
#if $reading.solvent_column
    --solvent-column ${quote(str($reading.solvent_column))}
#end if
    ]]></token>

    <xml name="measured">
        <param argument="--measured" type="data" format="@TABLE_FORMATS@" optional="true" label="Your own solubility measurements" help="Even one value improves the predictions for that compound in every solvent. Columns: smiles, solvent, temperature_c, and one of mg_ml, mg_ml_solvent or log_s."/>
    </xml>
    <token name="@MEASURED@"><![CDATA[
#if $measured
    --measured '$measured'
#end if
    ]]></token>

    <!-- Models -->
    <xml name="installed_model" tokens="target,family">
        <param name="installed" type="select" label="Installed model">
            <options from_data_table="solvplug_models">
                <filter type="regexp" column="targets" value=".*(@TARGET@)"/>
                <filter type="regexp" column="family" value="@FAMILY@"/>
                <validator type="no_options" message="No suitable model is installed. Ask this server's administrator."/>
            </options>
        </param>
    </xml>
    <xml name="model" token_target=".*" token_family=".*" token_label="Model">
        <conditional name="model">
            <param name="source" type="select" label="@LABEL@">
                <option value="installed" selected="true">One that is installed on this server</option>
                <option value="history">One that I trained or uploaded</option>
            </param>
            <when value="installed">
                <expand macro="installed_model" target="@TARGET@" family="@FAMILY@"/>
            </when>
            <when value="history">
                <param name="packed" type="data" format="zip" label="Packed model" help="The model output of the training tool, or a file made by solvplug models pack."/>
            </when>
        </conditional>
    </xml>
    <token name="@MODEL_PATH@"><![CDATA[
#if $model.source == 'history'
    '$model.packed'
#else
    '$model.installed.fields.path'
#end if
    ]]></token>
    <token name="@MODEL@">--model @MODEL_PATH@</token>

    <!-- Outputs. A table called NAME is written to NAME.tsv, where name_columns.py finds it. -->
    <token name="@NAME_COLUMNS@"><![CDATA[&& python '$__tool_directory__/name_columns.py']]></token>
    <xml name="output_format">
        <param argument="--output-format" type="select" label="Give the results as">
            <option value="tsv" selected="true">A table</option>
            <option value="sdf">An SDF, with the results as its fields</option>
        </param>
        <param argument="--results-first" type="boolean" truevalue="--results-first" falsevalue="" checked="true" label="Put the results before my own columns" help="Then Filter and Sort always find them at the same column number. Turn this off to have your compounds' names at the left, which is easier to read."/>
    </xml>
    <token name="@RESULTS@">$results_first --output table.$output_format</token>
    <xml name="results" tokens="label">
        <data name="table" format="tabular" from_work_dir="table.tsv" label="@LABEL@ (#if $on_string then $on_string else 'pasted compounds'#)">
            <filter>output_format == "tsv"</filter>
        </data>
        <data name="sdf" format="sdf" from_work_dir="table.sdf" label="@LABEL@, SDF (#if $on_string then $on_string else 'pasted compounds'#)">
            <filter>output_format == "sdf"</filter>
        </data>
    </xml>
    <xml name="picture" tokens="label" token_name="picture">
        <data name="@NAME@" format="png" from_work_dir="@NAME@.png" label="@LABEL@, picture (#if $on_string then $on_string else 'pasted compounds'#)">
            <yield/>
        </data>
    </xml>

    <!-- Tests -->
    <xml name="test_dataset" token_file="compounds.csv" token_type="csv">
        <conditional name="compounds">
            <param name="source" value="dataset"/>
            <param name="dataset" value="@FILE@" ftype="@TYPE@"/>
        </conditional>
    </xml>
    <xml name="test_pasted" token_text="CC(=O)Nc1ccc(O)cc1 paracetamol">
        <conditional name="compounds">
            <param name="source" value="pasted"/>
            <param name="text" value="@TEXT@"/>
        </conditional>
    </xml>
    <xml name="test_model" tokens="choice">
        <conditional name="model">
            <param name="source" value="installed"/>
            <param name="installed" value="@CHOICE@"/>
        </conditional>
    </xml>
    <xml name="test_picture" token_name="picture">
        <output name="@NAME@" ftype="png">
            <assert_contents>
                <has_image_width min="400"/>
                <has_size min="5000"/>
            </assert_contents>
        </output>
    </xml>
</macros>
