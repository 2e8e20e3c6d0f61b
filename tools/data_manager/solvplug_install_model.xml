<tool id="solvplug_install_model" name="Install a solvplug model" tool_type="manage_data" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for every user of this server</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="operation_2409" script="install_model.py"/>
    <command detect_errors="exit_code"><![CDATA[
python '$__tool_directory__/install_model.py' '$packed' '$labels_in_use' '$entry'
    ]]></command>
    <configfiles>
        <configfile name="labels_in_use"><![CDATA[#for $row in $__app__.tool_data_tables['solvplug_models'].get_fields()
$row[0]
#end for
]]></configfile>
    </configfiles>
    <inputs>
        <param name="packed" type="data" format="zip" label="Packed model" help="The model output of the training tool, or a file made by solvplug models pack."/>
    </inputs>
    <outputs>
        <data name="entry" format="data_manager_json"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="packed" value="tiny-1.zip" ftype="zip"/>
            <output name="entry">
                <assert_contents>
                    <has_text text="&quot;value&quot;: &quot;tiny@1&quot;"/>
                    <has_text text="&quot;targets&quot;: &quot;dg_solv&quot;"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="packed" value="damaged.zip" ftype="zip"/>
            <assert_stderr>
                <has_text text="card.md"/>
                <has_text text="damaged"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
Checks a packed model's files against their checksums, replays its reference predictions, and adds it to the
``solvplug_models`` data table. It then appears in every solvplug form that it suits.

An installed version is never replaced, so a saved workflow keeps giving the same numbers. To update a model, install
it under a new version.
    ]]></help>
    <expand macro="citations"/>
</tool>
