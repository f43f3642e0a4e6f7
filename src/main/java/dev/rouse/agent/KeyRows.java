package dev.rouse.agent;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.CrudRepository;
import org.springframework.transaction.annotation.Transactional;

interface KeyRows extends CrudRepository<KeyRow, UUID> {

    @Query(
            "select k.agentId from KeyRow k join AgentRow a on a.id = k.agentId where k.hash = :hash and a.deletedAt is null")
    Optional<Integer> ownerOf(String hash);

    List<KeyRow> findByAgentIdOrderByCreatedAt(int agentId);

    @Transactional
    long deleteByIdAndAgentId(UUID id, int agentId);
}
