"""What every compiled kernel needs: JIT options, random streams, threads, CPU instructions."""
