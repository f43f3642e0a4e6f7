package dev.rouse.bench.rig;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How the processes are started.
 *
 * @param root of the repository
 * @param jvmFlags for every JVM under test
 * @param keptCluster PostgreSQL's data folder, if it outlasts the run
 * @param statements whether PostgreSQL loads pg_stat_statements
 */
public record Setup(
        Path root,
        Path jar,
        List<String> jvmFlags,
        Optional<Path> postgresBinaries,
        List<String> postgresSettings,
        Optional<Path> keptCluster,
        boolean statements) {}
