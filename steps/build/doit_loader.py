"""doit's loader. It lists tasks article by article, and only for articles that may be stale."""

import atexit
import os
import signal
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from doit.cmd_base import DodoTaskLoader
from doit.doit_cmd import DoitMain
from doit.task import Task

from steps.base.error_messages import exit_on_error, explain
from steps.base.errors import InputError, PseoError, did_you_mean
from steps.base.garbage import collect_less_often, skip_collection_at_exit
from steps.base.progress_line import showing_progress
from steps.build import locking
from steps.build.freshness import Freshness
from steps.build.last_build import BuildRecorder
from steps.build.progress import Reporter, Unfinished
from steps.build.request import BuildRequest
from steps.build.selection import Selection
from steps.build.stopping import StopListener
from steps.engine.doit_glue import CleanTask, RecordedDigests, StageTask
from steps.engine.stage import Graph
from steps.graph import build_graph
from steps.sync import shared_store, synced
from steps.workspace import Workspace
from steps.workspace.releases.orphans import describe_orphans

if TYPE_CHECKING:
    from steps.build.session import Build
    from steps.build.shared_build import SharedBuild

Wanted = dict[str, list[str]]  # Slug to the stages asked for.


class Loader(DodoTaskLoader):  # type: ignore[misc]
    def __init__(self, request: BuildRequest | None = None) -> None:
        super().__init__()
        self.request = request or BuildRequest()
        self.reporter = Reporter(self.request.as_json)
        self.held = ExitStack()  # The lock, the store and the signal handlers.
        self._synced = ExitStack()  # Sending takes threads, which cannot be started at exit.
        self._shared_build: SharedBuild | None = None
        self.reporter.finish = self._finish
        self._stop_listener = StopListener(Path.cwd())
        atexit.register(self.held.close)  # doit tells a loader nothing when it ends.
        collect_less_often()
        skip_collection_at_exit()

    def setup(self, opt_values: Any) -> None:
        super().setup(opt_values)
        self.options = opt_values

    def load_doit_config(self) -> dict[str, Any]:
        with exit_on_error():
            jobs = Workspace(Path.cwd()).settings.build.jobs
        return {
            "backend": "pseo",
            "check_file_uptodate": RecordedDigests,
            "reporter": self.reporter,
            "continue": True,
            "par_type": "thread",
            "num_process": self.request.jobs or jobs,
            **super().load_doit_config(),
        }

    def load_tasks(self, cmd: Any, pos_args: list[str]) -> list[Task]:
        with exit_on_error(), showing_progress():
            try:
                return self._load(cmd, pos_args)
            except PseoError as error:
                if self.reporter.recorder:
                    self.reporter.recorder.never_began("refused", explain(error))
                self._synced.close()
                raise

    def _load(self, cmd: Any, arguments: list[str]) -> list[Task]:
        command, workspace = cmd.get_name(), Workspace(Path.cwd())
        if command in ("run", "clean", "forget"):
            self.held.enter_context(self._stop_listener.listening())
            self.held.callback(locking.acquire(workspace).release)
            self._stop_listener.check()  # It may have been stopped with the build it waited for.
        self.held.callback(workspace.store.close)
        if command == "run":
            self._synced.enter_context(synced(workspace, has_lock=True))
        graph = build_graph(workspace.settings)
        wanted = _wanted(workspace, graph, arguments, self.request)
        if command == "clean":
            return [self._clean_task(cmd, workspace, graph, wanted, arguments)]
        if command == "run":
            self._record(workspace)
            tasks = self._tasks_to_run(workspace, graph, wanted)
        elif command == "list" and not self.options["subtasks"] and not self.options["status"]:
            tasks = []
        else:
            tasks = self._all_tasks(workspace, graph, wanted, explained=command in ("info", "list"))
        loaded = cmd.dep_manager.backend.tasks = {task.name: task for task in tasks}
        if command == "run":
            # Named one by one: doit would walk a group breadth first, finishing no article early.
            asked = (f"{stage}:{slug}" for slug, stages in wanted.items() for stage in stages)
            cmd.sel_tasks = [name for name in asked if name in loaded]
        elif not arguments:
            cmd.sel_tasks = list(graph.by_name)
        return [*_groups(graph, tasks), *tasks]

    def _clean_task(
        self, cmd: Any, workspace: Workspace, graph: Graph, wanted: Wanted, arguments: list[str]
    ) -> CleanTask:
        from steps.engine.cache import Cache

        if self.options["cleanall"]:
            wanted = {slug: [*graph.by_name] for slug in wanted}
        elif self.options["cleandep"] or not arguments:
            wanted = {slug: [*graph.with_ancestors(names)] for slug, names in wanted.items()}
        cache = Cache(workspace.cache, workspace.store, graph, None)
        task = CleanTask(cache, wanted, self.options["cleanforget"])
        cmd.sel_tasks = arguments[:] = [task.name]  # doit goes on to read this very list.
        return task

    def _record(self, workspace: Workspace) -> None:
        def stop() -> None:
            recorder.never_began("stopped")
            stop_at_once()

        listener, stop_at_once = self._stop_listener, self._stop_listener.on_request
        recorder = self.reporter.recorder = BuildRecorder(
            workspace, listener.build_id, self.request.until
        )
        listener.on_request = stop

    def _tasks_to_run(self, workspace: Workspace, graph: Graph, wanted: Wanted) -> list[StageTask]:
        if self.options["par_type"] != "thread" or self.options["single"]:
            raise InputError("pseo runs whole chains of stages in threads. Leave out -P and -s.")
        self.reporter.selected = len(wanted)
        for line in describe_orphans(workspace.store, workspace.rows):
            self.reporter.say(line)
        freshness = Freshness(workspace)
        rows = freshness.doubtful(map(workspace.row, wanted))
        freshness.bank_changes.record()
        if not rows:
            return []
        from steps.build.session import Build
        from steps.build.voided_approvals import describe_voided_approvals

        build = self.reporter.build = Build(workspace, freshness, self.reporter.say)
        stages = {row.slug: graph.with_ancestors(wanted[row.slug]) for row in rows}
        build.prepare(rows, stages, self.request, max(1, self.options["num_process"]))
        for line in describe_voided_approvals(workspace, build.plans.values()):
            self.reporter.say(line)
        if not any(step.buys for plan in build.plans.values() for step in plan.steps):
            self.options["num_process"] = 0  # With no service to wait for, threads only contend.
        if build.plans and (shared := shared_store(workspace)):
            from steps.build.shared_build import SharedBuild

            self._shared_build = SharedBuild(build, shared)
            shared.say = self.reporter.say
        if build.plans or build.restored:
            self._stop_when_asked(build)
            locking.announce_build(workspace, self._stop_listener.build_id)
            if self.reporter.recorder:
                self.reporter.recorder.begin(build)
        return _tasks(build, {slug: plan.tasks for slug, plan in build.plans.items()})

    def _finish(self) -> bool:
        """After the last task. Says whether every article is built."""
        build = self.reporter.build
        with exit_on_error(), self._synced:
            if not build:
                return True
            if self._shared_build:
                self._shared_build.finish()
            build.submit_batches()
            return not (build.executor.failures or build.executor.waiting_rewrites)

    def _all_tasks(
        self, workspace: Workspace, graph: Graph, wanted: Wanted, explained: bool
    ) -> list[StageTask]:
        from steps.build.planning import plan_row
        from steps.build.session import Build

        build = Build(workspace, Freshness(workspace))
        stages = dict.fromkeys(wanted, tuple(graph.by_name))
        for slug in wanted if explained else ():
            build.plans[slug] = plan_row(workspace, build.cache, workspace.row(slug))
        return _tasks(build, stages)

    def _stop_when_asked(self, build: "Build") -> None:
        def stop(number: int, frame: object) -> None:
            for name in (signal.SIGINT, signal.SIGTERM):
                signal.signal(name, lambda again, frame: os._exit(128 + again))
            # In a thread, because the interrupted one may hold a lock that stopping needs.
            threading.Thread(target=announce_and_stop).start()

        def announce_and_stop() -> None:
            build.purchases.stop()
            build.say("Stopping after the calls in flight are saved. Interrupt again to stop now.")

        self._stop_listener.on_request = announce_and_stop
        for name in (signal.SIGINT, signal.SIGTERM):
            self.held.callback(signal.signal, name, signal.signal(name, stop))


def run_doit(request: BuildRequest) -> tuple[int, Reporter]:
    """`doit run` in this process and folder. The status is 1 if any article was not built."""
    loader = Loader(request)
    with loader.held:
        try:
            status = DoitMain(loader).run(["run"])
        except Unfinished:
            status = 1
    return min(status, 1), loader.reporter


def _tasks(build: "Build", stages: Mapping[str, Sequence[str]]) -> list[StageTask]:
    return [
        StageTask(slug, name, names, build.executor)
        for slug, names in stages.items()
        for name in names
    ]


def _groups(graph: Graph, tasks: Iterable[StageTask]) -> list[Task]:
    groups = {
        stage.name: Task(stage.name, None, has_subtask=True, doc=", ".join(stage.writes))
        for stage in graph.stages
    }
    for task in tasks:
        groups[task.stage.name].task_dep.append(task.name)
    return list(groups.values())


def _wanted(
    workspace: Workspace, graph: Graph, arguments: list[str], request: BuildRequest
) -> Wanted:
    """Arguments are `stage`, `stage:slug` (either may hold a `*`) or the path of a target."""
    last, selection = graph.stages[-1].name, replace(request.selection, limit=None)
    if not arguments:
        return {row.slug: [request.until or last] for row in selection.rows(workspace)}
    wanted: Wanted = {}
    for argument in arguments:
        pattern, _, slug = argument.partition(":")
        stages = [name for name in graph.by_name if fnmatchcase(name, pattern)]
        if len(parts := Path(argument).parts) == 3 and parts[0] == "cache":
            stages, slug = [stage.name for stage in graph.stages if stage.owns(parts[2])], parts[1]
        if not stages:
            hint = did_you_mean(pattern, graph.by_name) or f" For an article, say {last}:{pattern}."
            raise InputError(f"There is no stage `{pattern}`.{hint}")
        if slug and "*" not in slug:
            rows = Selection((slug,)).rows(workspace)
        else:
            rows = [row for row in selection.rows(workspace) if fnmatchcase(row.slug, slug or "*")]
        if not rows:
            raise InputError(f"No slug matches `{slug}`. `pseo status` lists the slugs.")
        for row in rows:
            wanted.setdefault(row.slug, []).extend(stages)
    return wanted
