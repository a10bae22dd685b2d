"""Fault injection, copied to a server's PYTHONPATH as sitecustomize.

The question worker crashes on a sentence with 爆弾, hangs on one with 永遠, and is starved of CPU on one with 渋滞.
"""

import ctypes
import os
import subprocess
import sys

if "questions" in sys.orig_argv:
    from generator import pipeline
    from lti_app.jobs.tasks import generation

    generate_question = pipeline._generate_any_kind

    def _simulate_cpu_starvation():
        """Compute for twice the timeout by the wall clock, with a quarter of one core at most."""
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        competitors = [subprocess.Popen(["timeout", "4.5", "sh", "-c", "while :; do :; done"]) for _ in range(3)]
        while any(competitor.poll() is None for competitor in competitors):
            pass
        os.sched_setaffinity(0, cores)

    def generate_with_faults(step, *arguments):
        if "爆弾" in step.sentence.text:
            os._exit(139)
        if "永遠" in step.sentence.text:
            generation.send_heartbeat(1)
            ctypes.PyDLL(None).sleep(600)  # with the GIL held
        if "渋滞" in step.sentence.text:
            generation.send_heartbeat(2)
            _simulate_cpu_starvation()
            generation.send_heartbeat(60)
        return generate_question(step, *arguments)

    pipeline._generate_any_kind = generate_with_faults
    generation._MAX_ATTEMPT_COUNT = 1
