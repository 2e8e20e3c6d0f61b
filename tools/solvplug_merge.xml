<tool id="solvplug_merge" name="Merge results" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in order and under one header, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="operation_3436"/>
    <command detect_errors="exit_code"><![CDATA[
solvplug merge
#for $table in $tables
    '$table'
#end for
--output table.tsv
@NAME_COLUMNS@
    ]]></command>
    <inputs>
        <param name="tables" type="data" format="tabular" multiple="true" label="Tables of results" help="A collection, or several datasets."/>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="Merged results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="tables" value="pairs.tsv,measured.tsv" ftype="tabular"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_n_columns n="7"/>
                    <has_line_matching expression="007\tOc1ccccc1\tDCM\t*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins tables one under another, in the order of the collection, with a single header. Columns are matched by their
headings; a column that only some tables have is empty in the other rows.

**Example**

Ten tables of 100,000 predictions, made from the output of *Split a compound library*, give one table of 1,000,000 in the
library's order.
    ]]></help>
    <expand macro="citations"/>
</tool>
