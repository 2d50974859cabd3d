"""What any layer may need of the machine: the build cache, atomic files, signals and external tools."""
