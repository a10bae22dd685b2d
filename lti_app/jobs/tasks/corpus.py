"""A corpus build over the queue. The work directory holds its state; a task carries a name and a shard index."""

import re
import shutil
import time
from collections import Counter
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from redis import RedisError
from tqdm import tqdm

from generator.corpus import active, sources
from generator.corpus.build import BuildSummary, CorpusBuild, CorpusSpec
from generator.errors import ResourceError
from generator.resources import Resources
from generator.storage import build_once, is_being_built
from lti_app.jobs.embedded_queue import EmbeddedQueue, find_queue_url
from lti_app.jobs.queue import JobQueue
from lti_app.jobs.worker_process import SupervisedWorker
from lti_app.settings import Settings

_MAX_ATTEMPT_COUNT = 5
_MAX_QUEUED_SHARD_COUNT = 200
_STALE_AFTER_SECONDS = 5  # a shard that is neither queued nor being counted for this long is lost


def build_corpus(spec: CorpusSpec, worker_count: int, settings: Settings, resources: Resources) -> BuildSummary | None:
    """Build and activate the corpus of `spec`. Return its summary, or None if the same files were built before."""
    name = spec.name
    build = CorpusBuild(active.get_work_directory(resources.corpus, spec.counting_name))
    destination = active.get_statistics_directory(resources.corpus, name)
    summary = None
    if not destination.exists():
        if (spec.train or spec.vectors) and not find_spec("gensim"):  # fail before the counting, which takes hours
            raise ResourceError("--train and --vectors need gensim. Run `make gensim` or deploy/install-gensim.")
        _ = resources.lexicon  # compiled once here, not by every worker
        build.split_into_shards(
            lambda skipped_counts: (line for file in spec.files for line in sources.iter_lines(file, skipped_counts)),
            spec.parse_limit,
        )
        summary = build.summary
        try:
            _count_all_shards(build, spec.counting_name, worker_count, settings)
        except RedisError as error:
            raise ResourceError(f"The queue stopped ({error}). Run the same command again to go on.") from error
        build_once(destination, lambda temp_directory: build.finish(temp_directory, spec, resources.lexicon))
    active.activate_corpus(resources.corpus, name)
    shutil.rmtree(build.directory, ignore_errors=True)
    return summary


def count_shard(name: str, shard: int, resources: Resources) -> None:
    build = CorpusBuild(active.get_work_directory(resources.corpus, name))
    # The build may have finished, or this machine may not share its work directory.
    if re.fullmatch("[0-9a-f]+", name) and build.directory.exists():
        build.count_shard(int(shard), resources.segmenter, resources.parse_dependencies)


def _count_all_shards(build: CorpusBuild, name: str, worker_count: int, settings: Settings) -> None:
    with ExitStack() as stack:
        url = find_queue_url(settings) or stack.enter_context(EmbeddedQueue(settings)).url
        queue = JobQueue(url)
        workers = [stack.enter_context(SupervisedWorker("corpus", url)) for _ in range(worker_count)]
        pending_shards = build.list_uncounted_shards()
        shard_count = len(build.summary.sizes)
        counted_count = shard_count - len(pending_shards)
        progress_bar = stack.enter_context(
            tqdm(desc="Counting", total=shard_count, initial=counted_count, unit=" shards")
        )
        attempt_counts: Counter[int] = Counter()
        restart_counts: Counter[int] = Counter()  # by the number of pending shards
        last_seen_at: dict[int, float] = {}
        while pending_shards:
            restart_counts[len(pending_shards)] += sum(worker.restart_if_lost() for worker in workers)
            if restart_counts[len(pending_shards)] > _MAX_ATTEMPT_COUNT * worker_count:
                raise ResourceError("The workers keep stopping, and no shard gets done. See their messages above.")
            queued_shards = queue.list_queued_shards(name)
            # The limit keeps the queue short for a second build, and after the coordinator has died.
            for shard in pending_shards[:_MAX_QUEUED_SHARD_COUNT]:
                if shard in queued_shards or is_being_built(build.get_counts_directory(shard)):
                    last_seen_at[shard] = time.monotonic()
                elif shard not in last_seen_at or time.monotonic() - last_seen_at[shard] > _STALE_AFTER_SECONDS:
                    attempt_counts[shard] += 1
                    if attempt_counts[shard] > _MAX_ATTEMPT_COUNT:
                        raise ResourceError(_format_failure(shard, build.directory))
                    queue.enqueue_shard(name, shard)
                    last_seen_at[shard] = time.monotonic()
            time.sleep(0.5)
            pending_shards = [shard for shard in pending_shards if not build.get_counts_directory(shard).exists()]
            progress_bar.update(shard_count - len(pending_shards) - progress_bar.n)


def _format_failure(shard: int, work_directory: Path) -> str:
    return (
        f"Shard {shard} failed {_MAX_ATTEMPT_COUNT} times. See the workers' logs, check that they all reach "
        f"{work_directory} and that its disk has room, then run the same command again."
    )
