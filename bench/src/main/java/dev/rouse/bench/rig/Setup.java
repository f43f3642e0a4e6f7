package dev.rouse.bench.rig;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How the processes are started.
 *
 * @param runs the folder under which each run keeps its logs and recordings
 * @param jvmFlags for the JVMs of both sides
 * @param keptCluster PostgreSQL's data folder, if it outlasts the run
 * @param statements whether PostgreSQL loads pg_stat_statements
 */
public record Setup(
        Path runs,
        Path jar,
        List<String> jvmFlags,
        Optional<Path> postgresBinaries,
        List<String> postgresSettings,
        Optional<Path> keptCluster,
        boolean statements) {}
