package dev.rouse.agent.key;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.CrudRepository;
import org.springframework.transaction.annotation.Transactional;

interface KeyRows extends CrudRepository<KeyRow, UUID> {

    @NativeQuery(
            "select k.agent_id from agent_key as k join agent as a on a.id = k.agent_id where k.hash = :hash and a.deleted_at is null")
    Optional<Integer> ownerOf(String hash);

    List<KeyRow> findByAgentIdAndIdGreaterThanOrderById(int agentId, UUID after, Limit limit);

    @Transactional
    @Modifying
    @NativeQuery("delete from agent_key where id = :id and agent_id = :agentId")
    int revoke(UUID id, int agentId);
}
