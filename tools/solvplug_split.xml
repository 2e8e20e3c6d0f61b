<tool id="solvplug_split" name="Split a compound library" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>into parts that run side by side, with solvplug</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="operation_3359"/>
    <command detect_errors="exit_code"><![CDATA[
solvplug split '$library' --parts $parts --output parts
    ]]></command>
    <inputs>
        <param name="library" type="data" format="@FORMATS@" label="Compounds" help="A table with a column of SMILES, or a SMILES, SDF or InChI file."/>
        <param argument="--parts" type="integer" value="10" min="1" max="1000" label="Number of parts" help="Each part becomes one job. Starting a job takes seconds, so parts of fewer than 100,000 compounds gain little."/>
    </inputs>
    <outputs>
        <collection name="pieces" type="list" label="Parts of ${on_string}">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv" directory="parts" format="tabular"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.sdf" directory="parts" format="sdf"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="library" value="compounds.sdf" ftype="sdf"/>
            <param name="parts" value="2"/>
            <output_collection name="pieces" type="list" count="2">
                <element name="part_0001" ftype="sdf">
                    <assert_contents>
                        <has_line line="$$$$" n="2"/>
                    </assert_contents>
                </element>
                <element name="part_0002" ftype="sdf">
                    <assert_contents>
                        <has_line line="$$$$" n="1"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts a library into a collection of nearly equal parts, each with the header. Give the collection to any solvplug tool,
and Galaxy runs one job for each part; *Merge results* then joins them in the original order. The workflow *Predict a
large library in parallel* does all three steps.

**Example**

A CSV of 1,000,000 compounds in 10 parts gives ten tables of 100,000. An SDF gives SDF parts.

**Limits**

A bad structure passes through, and fails later in its own row. A line that is itself damaged, such as a record that is
cut off, stops the split, and the message gives its number.
    ]]></help>
    <expand macro="citations"/>
</tool>
