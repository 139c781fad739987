"""From a config to jobs: what to run, what is stored already, and what each job needs."""
