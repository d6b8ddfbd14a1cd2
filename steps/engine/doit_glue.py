"""Stages as doit tasks, and the store as doit's database."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TextIO

from doit.dependency import FileChangedChecker
from doit.exceptions import InvalidCommand, TaskFailed
from doit.task import Task

from steps.base.error_messages import exit_on_error

if TYPE_CHECKING:
    from steps.engine.cache import Cache
    from steps.engine.executor import Executor

UNCHANGED = "unchanged"
AT_ONCE = 50  # Articles whose folders are removed together.
CLEANED = {True: "removing file", False: "keeping edited or pinned"}


class StageTask(Task):  # type: ignore[misc]
    def __init__(self, slug: str, name: str, loaded: Collection[str], executor: "Executor") -> None:
        """`loaded` names the article's stages that have a task."""
        self.slug, self.cache, self.executor = slug, executor.cache, executor
        self.stage = stage = self.cache.graph.by_name[name]
        files = executor.plans[slug].recipes[name].files if slug in executor.plans else ()

        def paths(names: Iterable[str]) -> list[str]:
            return [f"cache/{slug}/{name}" for name in names if not name.endswith("/")]

        reads = stage.reads + stage.consults
        parents = dict.fromkeys(self.cache.graph.producer[target].name for target in reads)
        super().__init__(
            f"{stage.name}:{slug}",
            [self._build],
            file_dep=[*paths(reads), *files],
            task_dep=[f"{parent}:{slug}" for parent in parents if parent in loaded],
            targets=paths([*stage.writes, stage.result_file]),
            uptodate=[IsUpToDate(self)],
            subtask_of=stage.name,
            io={"capture": False},  # doit's capture swaps sys.stdout, which threads share.
            verbosity=0,
        )

    def _build(self) -> TaskFailed | None:
        failure = self.executor.build(self.slug, self.stage)
        return TaskFailed(failure.message) if failure else None


class CleanTask(Task):  # type: ignore[misc]
    """All of `doit clean`. A task for each stage would take longer to make than the cleaning."""

    def __init__(self, cache: "Cache", stages: Mapping[str, Collection[str]], forget: bool) -> None:
        super().__init__("_clean", None)
        self.cache, self.stages, self.forget = cache, stages, forget

    def clean(self, outstream: TextIO, dryrun: bool) -> None:
        slugs = list(self.stages)
        for some in (slugs[at : at + AT_ONCE] for at in range(0, len(slugs), AT_ONCE)):
            with exit_on_error():
                lines = [line for slug in some for line in self._clean_article(slug, dryrun)]
                if not dryrun:
                    self.cache.targets.remove_empty_folders(some, self.cache.graph.stages)
            outstream.write("".join(lines))

    def _clean_article(self, slug: str, dryrun: bool) -> list[str]:
        stages = [stage for stage in self.cache.graph.stages if stage.name in self.stages[slug]]
        goes = self.cache.clean(slug, stages, dryrun)
        for stage in stages if self.forget and not dryrun else ():
            self.cache.records.forget(slug, stage.name)
        return [
            f"{stage.name}:{slug} - {CLEANED[goes[name]]} 'cache/{slug}/{name}'\n"
            for stage in stages
            for name in filter(stage.owns, goes)
        ]


class IsUpToDate:
    """doit's `uptodate` test. `doit info` prints it, so it reads as the reasons."""

    def __init__(self, task: StageTask) -> None:
        self.task = task

    def __call__(self) -> bool:
        task = self.task
        if not task.executor.running:
            return not self._reasons()
        current = task.executor.is_current(task.slug, task.stage)
        if current:
            task.executor.end(task.slug, task.stage)
        return current

    def _reasons(self) -> list[str]:
        steps = self.task.executor.plans[self.task.slug].steps
        return [why for step in steps if step.stage is self.task.stage for why in step.reasons]

    def __repr__(self) -> str:
        return "; ".join(self._reasons())


class RecordedDigests(FileChangedChecker):  # type: ignore[misc]
    """`IsUpToDate` has compared every file_dep with the record, and by meaning where that differs
    from bytes: a comment in a prompt is no change. So there is nothing left to compare here.
    """

    def info(self, file_path: str) -> None:
        return None

    def check_modified(self, file_path: str, file_stat: None, state: str) -> bool:
        return False

    def get_state(self, dep: str, current_state: str) -> None:
        return None


class Backend:
    """Each stage saves its own record as it finishes, so doit has nothing to save at exit."""

    desc = "the stage records in .pseo/"

    def __init__(self, name: str, **options: Any) -> None:
        self.name = name
        self.tasks: dict[str, StageTask] = {}

    def get(self, task_id: str, key: str) -> str | None:
        # doit's own keys end in a colon. Any other is the path of a file_dep.
        return None if key.endswith(":") else UNCHANGED

    def set(self, task_id: str, key: str, value: object) -> None:
        if key == "ignore:":
            raise InvalidCommand(
                "To leave an article out, set its `state` to skip in keywords.csv."
            )
        if key == "deps:" and (task := self.tasks.get(task_id)) and task.executor.running:
            task.executor.end(task.slug, task.stage)

    def in_(self, task_id: str) -> bool:
        return task_id in self.tasks

    def remove(self, task_id: str) -> None:
        """Called for `forget`, and in a run for each task that failed or whose input did."""
        if task := self.tasks.get(task_id):
            if task.executor.running:
                task.executor.end(task.slug, task.stage)
            else:
                task.cache.records.forget(task.slug, task.stage.name)

    def remove_all(self) -> None:
        for task_id in self.tasks:
            self.remove(task_id)

    def dump(self) -> None:
        pass
