-- Logins to the dashboard, which hold on every node.
create table login (
    -- The cookie's value, signed with the admin key. So a new key ends every login.
    signature text primary key,
    used_at   timestamptz not null
);

-- Failures lie far apart in the table, so they are counted and filtered in the index, by the columns after the id.
create index ended_delivery_failed on ended_delivery (ended_at, id, recipient_id, sender_id, read, category)
    where state = 'failed';

drop index ended_delivery_undelivered;
create index ended_delivery_undelivered on ended_delivery (state, id, recipient_id, sender_id)
    where state <> 'delivered';
