"""Writes the configuration of a single-user Galaxy that holds the suite and reaches nothing outside."""

import os
import shlex
import sysconfig
from pathlib import Path
from xml.sax.saxutils import quoteattr

import suite
import yaml

USER = "chemist@example.org"
DATABASES = ("galaxy.sqlite", "queue.sqlite", "results.sqlite")
STOCK_TOOLS = Path(sysconfig.get_path("purelib")) / "galaxy" / "tools" / "bundled"
OFFLINE = {
    "conda_auto_init": False,
    "conda_auto_install": False,
    "enable_mulled_containers": False,
    "involucro_auto_init": False,
    "container_resolvers": [{"type": "explicit"}],
    "enable_tool_shed_check": False,
    "biotools_use_api": False,
    "enable_tool_recommendations": False,
    "tool_training_recommendations": False,
    "enable_old_display_applications": False,
    "dynamic_proxy_manage": False,
    "gtn_database_refresh_interval": 0,
    "iwc_manifest_refresh_interval": 0,
}


def write_settings(state: Path, url: str, bootstrap_key: str, id_secret: str) -> Path:
    """Lay out `state`, keeping any histories and installed models in it, and return its galaxy.yml."""
    galaxy, queue, results = (
        f"sqlite:///{state / name}?isolation_level=IMMEDIATE&timeout=120" for name in DATABASES
    )
    two_jobs_fill_the_cores = {"runner": "local", "local_slots": max(1, (os.cpu_count() or 1) // 2)}
    settings = OFFLINE | {
        "data_dir": str(state / "data"),
        "managed_config_dir": str(state / "config"),
        "database_connection": galaxy,
        "amqp_internal_connection": "memory://",
        "celery_conf": {"broker_url": f"sqlalchemy+{queue}", "result_backend": f"db+{results}"},
        "calculate_dataset_hash": "never",
        "tool_config_file": _write(state / "config/tool_conf.xml", _toolbox()),
        "tool_sheds_config_file": _write(state / "config/tool_sheds_conf.xml", "<tool_sheds/>"),
        "tool_data_path": _write_data_tables(state / "tool-data"),
        "tool_data_table_config_path": str(suite.TOOLS / "tool_data_table_conf.xml.sample"),
        "data_manager_config_file": str(suite.DATA_MANAGER / "data_manager_conf.xml"),
        "tool_dependency_dir": _write_dependencies(state / "dependencies"),
        "dependency_resolvers": [{"type": "galaxy_packages"}],
        "galaxy_infrastructure_url": url,
        "brand": "solvplug",
        "static_welcome_html": str(Path(__file__).with_name("welcome.html")),
        "display_builtin_converters": False,
        "admin_users": USER,
        "single_user": USER,
        "bootstrap_admin_api_key": bootstrap_key,
        "id_secret": id_secret,
        "log_level": "INFO",
        "job_handler_monitor_sleep": 0.5,
        "job_runner_monitor_sleep": 0.5,
        "workflow_monitor_sleep": 0.5,
        # A standing worker sets metadata; without it every job imports Galaxy afresh.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "job_config": {
            "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
            "execution": {"default": "local", "environments": {"local": two_jobs_fill_the_cores}},
        },
    }
    return Path(_write(state / "config/galaxy.yml", yaml.safe_dump({"galaxy": settings})))


def _write(path: Path, text: str) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return str(path)


def _toolbox() -> str:
    sections = {
        "Get Data": [STOCK_TOOLS / "data_source/upload.xml"],
        "solvplug": suite.wrappers(),
        "Filter and Sort": [STOCK_TOOLS / "stats/filtering.xml", STOCK_TOOLS / "filters/sorter.xml"],
    }
    text = ""
    for name, files in sections.items():
        tools = "".join(f"<tool file={quoteattr(str(file))}/>" for file in files)
        text += f'<section id="{name.lower().replace(" ", "_")}" name="{name}">{tools}</section>'
    return f"<toolbox>{text}</toolbox>"


def _write_data_tables(folder: Path) -> str:
    for sample in (suite.ROOT / "tool_data").glob("*.loc.sample"):
        table = folder / sample.stem
        lines = sample.read_text(encoding="utf-8").splitlines()
        if table.exists():
            # The data manager's rows point into this folder.
            lines += [line for line in table.read_text(encoding="utf-8").splitlines() if str(folder) in line]
        _write(table, "\n".join(lines) + "\n")
    return str(folder)


def _write_dependencies(folder: Path) -> str:
    """Resolve the wrappers' requirements to the installed solvplug, in place of conda."""
    script = f'export PATH={shlex.quote(os.environ["SOLVPLUG_BIN"])}:"$PATH"\n'
    for package in ("solvplug", "solvplug-train"):
        _write(folder / package / suite.package_version() / "env.sh", script)
    return str(folder)
