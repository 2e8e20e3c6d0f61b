<macros>
    <xml name="measurements">
        <param name="measurements" type="data" format="sdf,@TABLE_FORMATS@" label="Your measurements" help="A table with columns headed smiles, solvent, temperature_c unless it is 25 °C, and one of log_s, mg_ml, mg_ml_solvent or dg_kcal_mol."/>
        <expand macro="one_solvent" argument="--solvent" label="Solvent" help="Leave this empty to use the solvent column of your table, or water if it has none. If you fill it in and there is such a column, only this solvent's rows are used."/>
    </xml>
    <xml name="measurement_columns">
        <section name="reading" title="Columns with other headings, and salts" expanded="false">
            <expand macro="column" argument="--smiles-column" label="Column of structures" help="Needed only if it is not headed smiles or solute."/>
            <expand macro="solvent_column"/>
            <expand macro="column" argument="--target-column" label="Column of measured values" help="Needed only if its heading does not name the quantity."/>
            <param argument="--quantity" type="select" optional="true" label="What that column holds">
                <option value="log_s">Solubility, log10 of mol/L</option>
                <option value="mg_ml">Solubility, mg in one mL of solution</option>
                <option value="mg_ml_solvent">Solubility, mg for one mL of solvent</option>
                <option value="dg_kcal_mol">Solvation free energy, kcal/mol</option>
                <option value="dg_kj_mol">Solvation free energy, kJ/mol</option>
            </param>
            <expand macro="column" argument="--splits-column" label="Column that marks rows as train, val or test" help="Without one, the compounds are divided for you."/>
            <expand macro="salts"/>
        </section>
    </xml>
    <token name="@MEASUREMENTS@"><![CDATA[
'$measurements'
#if $solvent
    --solvent ${quote(str($solvent))}
#end if
#if $reading.smiles_column
    --smiles-column ${quote(str($reading.smiles_column))}
#end if
@SOLVENT_COLUMN@
#if $reading.target_column
    --target-column ${quote(str($reading.target_column))}
#end if
#if $reading.quantity
    --quantity $reading.quantity
#end if
#if $reading.splits_column
    --splits-column ${quote(str($reading.splits_column))}
#end if
--salts $reading.salts
--jobs "\${GALAXY_SLOTS:-1}"
--results-first --predictions predictions.tsv --outliers outliers.tsv --plot picture.png
    ]]></token>

    <xml name="epochs">
        <param argument="--epochs" type="integer" optional="true" min="1" max="10000" label="Passes over the table" help="Leave this empty for the usual number."/>
    </xml>
    <xml name="family">
        <conditional name="learner">
            <param argument="--family" type="select" label="Kind of model">
                <option value="joint" selected="true">Adapt the general model to my measurements (recommended)</option>
                <option value="cspr">Solubility from quantum-chemical descriptors (CSPR)</option>
                <option value="mlsolva-gcn">Solvation free energy from scratch, graph network (MLSolvA)</option>
                <option value="mlsolva-bilm">Solvation free energy from scratch, sequence network (MLSolvA)</option>
            </param>
            <when value="joint">
                <expand macro="model" family="joint" label="Model to start from"/>
            </when>
            <when value="cspr">
                <param argument="--method" type="select" label="Method">
                    <option value="mean" selected="true">Mean of four methods</option>
                    <option value="median">Median of four methods</option>
                    <option value="mlr">Multiple linear regression</option>
                    <option value="pls">Partial least squares</option>
                    <option value="ann">Neural network</option>
                    <option value="svm">Support vector machine</option>
                    <option value="gp">Gaussian process</option>
                    <option value="rf">Random forest</option>
                    <option value="extratrees">Extra trees</option>
                    <option value="bagging">Bagging</option>
                </param>
                <param argument="--descriptors" type="select" label="Descriptors">
                    <option value="xtb" selected="true">Compute them with xTB</option>
                    <option value="dft">The paper's DFT columns, in my table</option>
                    <option value="pm6">The paper's PM6 columns, in my table</option>
                    <option value="hf">The paper's HF/SMD columns, in my table</option>
                </param>
                <yield/>
            </when>
            <when value="mlsolva-gcn">
                <expand macro="epochs"/>
            </when>
            <when value="mlsolva-bilm">
                <expand macro="epochs"/>
            </when>
        </conditional>
        <section name="validation" title="Cross-validation and search" expanded="false">
            <param argument="--folds" type="integer" value="5" min="2" max="20" label="Folds" help="Each fold's compounds are predicted by a model that has not seen them."/>
            <param argument="--trials" type="integer" value="0" min="0" max="500" label="Trials in a search for better settings" help="0 is no search. Each trial trains again, in every fold."/>
            <param argument="--seed" type="integer" value="0" min="0" label="Random seed"/>
        </section>
    </xml>
    <!-- Reads $learner and $validation. -->
    <token name="@FAMILY_OPTIONS@"><![CDATA[
--family $learner.family
#if $learner.family == 'joint'
    #set $model = $learner.model
    --base @MODEL_PATH@
#else if $learner.family == 'cspr'
    --method $learner.method --descriptors $learner.descriptors
#else if str($learner.epochs)
    --epochs $learner.epochs
#end if
--folds $validation.folds --trials $validation.trials --seed $validation.seed
    ]]></token>

    <xml name="scores">
        <data name="metrics" format="tabular" from_work_dir="metrics.tsv" label="Accuracy (${on_string})"/>
        <data name="predictions" format="tabular" from_work_dir="predictions.tsv" label="Predicted beside measured (${on_string})"/>
        <data name="outliers" format="tabular" from_work_dir="outliers.tsv" label="Largest errors (${on_string})"/>
        <data name="picture" format="png" from_work_dir="picture.png" label="Predicted against measured, picture (${on_string})"/>
    </xml>
    <token name="@HELP_SCORES@"><![CDATA[
**Reading the accuracy**

MAE is the mean error, and RMSE weighs large errors more. Both are in log units for solubility, where 1 is a factor of
ten, and in kcal/mol for free energies. Laboratories often differ by 0.5 to 0.7 log units on one compound. Coverage is the
share of measurements inside the 90% interval, and should be near 90%. In *Predicted beside measured*, a row that could not
be used has the ``status`` ``failed``, and ``note`` says why.
    ]]></token>
</macros>
