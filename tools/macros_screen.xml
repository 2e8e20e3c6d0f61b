<macros>
    <xml name="screen_solvents">
        <expand macro="solvents" otherwise="the solvents that a laboratory usually has, or the solvent column of your table if it has one"/>
    </xml>
    <xml name="solvent_filters">
        <section name="filters" title="Leave out solvents by safety or boiling point" expanded="false">
            <param argument="--min-ich-class" type="select" optional="true" label="ICH Q3C class" help="A solvent with no class is left out too.">
                <option value="2">Class 2 or 3</option>
                <option value="3">Class 3 only (low toxicity)</option>
            </param>
            <param argument="--worst-chem21" type="select" optional="true" label="CHEM21 green rank" help="A solvent with no rank is left out too.">
                <option value="recommended">Recommended only</option>
                <option value="problematic">Recommended or problematic</option>
                <option value="hazardous">Anything but highly hazardous</option>
            </param>
            <param argument="--min-bp-c" type="float" optional="true" min="-50" max="400" label="Lowest boiling point (°C)"/>
            <param argument="--max-bp-c" type="float" optional="true" min="-50" max="400" label="Highest boiling point (°C)"/>
            <param argument="--top" type="integer" optional="true" min="1" label="Keep only this many solvents for each compound"/>
        </section>
    </xml>
    <xml name="plot_kind">
        <param argument="--plot-kind" type="select" label="Picture">
            <option value="auto" selected="true">Whatever suits the number of compounds</option>
            <option value="bars">Ranked bars with intervals</option>
            <option value="heatmap">Heat map of compounds by solvents</option>
            <yield/>
        </param>
    </xml>
    <xml name="impurity" tokens="help">
        <param argument="--impurity" type="text" optional="true" label="SMILES of an impurity" help="@HELP@">
            <expand macro="as_typed"/>
        </param>
    </xml>
    <token name="@IMPURITY@"><![CDATA[
#if $impurity
    --impurity ${quote(str($impurity))}
#end if
    ]]></token>
    <token name="@SCREEN@"><![CDATA[
@COMPOUNDS@
@SOLVENTS@
#if $filters.min_ich_class
    --min-ich-class $filters.min_ich_class
#end if
#if $filters.worst_chem21
    --worst-chem21 $filters.worst_chem21
#end if
#if str($filters.min_bp_c)
    --min-bp-c $filters.min_bp_c
#end if
#if str($filters.max_bp_c)
    --max-bp-c $filters.max_bp_c
#end if
#if str($filters.top)
    --top $filters.top
#end if
@MODEL@
--plot picture.png --plot-kind $plot_kind
@RESULTS@
@NAME_COLUMNS@
    ]]></token>
    <token name="@HELP_SCREEN@"><![CDATA[
Each row also has the solvent's boiling point (``bp_c``), its ICH Q3C class (1 is to be avoided, 3 has low toxicity) and
its CHEM21 green rank. An empty class or rank means unclassified, not safe. A solvent that is impractical, or that would
plainly react with your compound, goes to the end, and ``caution`` says why. Only obvious reactions are caught.
    ]]></token>
</macros>
