-- Logins to the dashboard, which hold on every node.
create table login (
    -- The cookie's value, signed with the admin key. So a new key ends every login.
    signature text primary key,
    used_at   timestamptz not null
);

create index ended_delivery_failed on ended_delivery (ended_at, id, recipient_id, read) where state = 'failed';
