package dev.rouse.workflow.run;

import jakarta.persistence.LockModeType;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.Repository;

public interface WorkflowRows extends Repository<WorkflowRow, UUID> {

    Optional<WorkflowRow> findById(UUID id);

    Optional<WorkflowRow> findByStarterIdAndSourceId(int starterId, String sourceId);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<WorkflowRow> findLockedById(UUID id);

    @NativeQuery("""
            select id, created_at, ended_at, due_at, starter_id, hops, round, continued_failures, state, source_id, name,
                   thread_key, chain_id, traceparent, tracestate, errors, overlap, replaced_by
            from workflow
            where id = :id
            for no key update skip locked
            """)
    Optional<WorkflowRow> lockUnlessBusy(UUID id);
}
