-- The operator has been told that this delivery to a manual agent awaits an answer.
alter table open_delivery add announced boolean not null default false;

-- Who gave the answer that ended an attempt of a manual agent.
create table answer (
    delivery_id uuid    not null,
    serial      integer not null,
    answered_by text    not null,
    -- Tells a repeat of the answer from a different one.
    fingerprint bigint  not null,
    primary key (delivery_id, serial)
);
