<data_managers>
    <data_manager tool_file="solvplug_install_model.xml" id="solvplug_install_model">
        <data_table name="solvplug_models">
            <output>
                <column name="value"/>
                <column name="name"/>
                <column name="family"/>
                <column name="targets"/>
                <column name="path" output_ref="entry">
                    <move type="directory">
                        <source>${path}</source>
                        <target base="${GALAXY_DATA_MANAGER_DATA_PATH}">solvplug_models/${path}</target>
                    </move>
                    <value_translation>${GALAXY_DATA_MANAGER_DATA_PATH}/solvplug_models/${path}</value_translation>
                    <value_translation type="function">abspath</value_translation>
                </column>
            </output>
        </data_table>
    </data_manager>
</data_managers>
