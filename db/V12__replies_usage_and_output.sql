-- The trigger asks for a reply. Kept here so that ending a delivery, or merging it, needs no look at the trigger.
alter table open_delivery add reply boolean not null default false;

-- The end of what each attempt of a command has printed, masked, in pieces of a few KiB.
create table attempt_output (
    delivery_id uuid        not null,
    serial      integer     not null,
    -- Offsets in all the bytes that the attempt printed, on either stream, before they were masked.
    end_offset  bigint      not null,
    length      integer     not null,
    attempt     integer     not null,
    at          timestamptz not null,
    stream      text        not null,
    text        bytea       not null,
    primary key (delivery_id, serial, end_offset)
);
do $$
begin
    alter table attempt_output alter text set compression lz4;
exception when feature_not_supported then
    alter table attempt_output alter text set storage external;
end
$$;

-- What a coding CLI reported for one attempt. It outlasts its delivery while a budget still counts it.
create table attempt_usage (
    delivery_id   uuid        not null,
    serial        integer     not null,
    agent_id      integer     not null,
    at            timestamptz not null,
    input_tokens  bigint,
    output_tokens bigint,
    cost_usd      numeric,
    primary key (delivery_id, serial)
);
create index attempt_usage_agent on attempt_usage (agent_id, at);
