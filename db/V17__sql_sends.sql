-- What rouse_send has been given, from the caller's commit until intake has taken it.
create table sql_send (
    number     bigint generated always as identity primary key,
    trigger_id uuid    not null,
    sender_id  integer not null,
    size       integer not null,
    source_id  text collate "C",
    body       text    not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
create index sql_send_source on sql_send (sender_id, source_id) where source_id is not null;

-- The fields of a trigger. Nodes fill it from their own definition as they start, so that it is not stated twice.
create table trigger_field (
    name     text primary key,
    -- What the text of its value must match, and the same in words. Null where it takes an object or a list.
    pattern  text,
    expected text
);

-- The first mistake in a trigger's fields, or null.
create function sql_send_mistake(body json) returns text
    language sql stable
begin atomic
    select case
        when known.name is null then
            format('%s: is not a known field; the fields here are %s',
                   left(key, 100), (select string_agg(name, ', ' order by name) from trigger_field))
        else format('%s: must be %s', key, expected) end
    from json_each(body) as given left join trigger_field as known on known.name = given.key
    where known.name is null
       or (pattern is not null and (json_typeof(given.value) in ('object', 'array') or given.value #>> '{}' !~ pattern))
    limit 1;
end;

-- It takes no row lock, so a caller's open transaction keeps no other caller and no node waiting.
create function rouse_send(body json) returns uuid
    language plpgsql security definer
    set enable_seqscan = off set jit = off as
$$
declare
    -- PostgreSQL cannot take apart JSON that spells a NUL or half a surrogate pair. The body is stored as it came.
    fields  json := case when strpos(body::text, E'\\u') = 0 then body else regexp_replace(body::text,
        '\\u0000|\\ud[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w)\\ud[c-f]\w\w', '\\u0001', 'gi')::json end;
    size    integer := octet_length(body::text);
    mistake text;
    sender  integer;
    source  text;
    sent_as uuid;
    micros  bigint;
begin
    mistake := case
        when json_typeof(fields) is distinct from 'object' then 'The body must be one JSON object'
        when size > 1048576 then 'The body is over the limit of 1 MiB'
        else sql_send_mistake(fields) end;

    if mistake is null then
        -- Each look at a field parses the whole value, so the message itself is left out.
        fields := (select json_object_agg(key, value) from json_each(fields) where key in ('to', 'topic', 'from', 'source_id'));
        mistake := case
            when (fields ->> 'to' is null) = (fields ->> 'topic' is null) then 'to: give either this or a topic'
            when json_typeof(fields -> 'to') = 'array' and fields -> 'to' -> 0 is null
                then 'to: needs at least one recipient' end;
    end if;

    if mistake is null then
        select id into sender from agent
        where name = lower(btrim(coalesce(fields ->> 'from', 'admin'))) and deleted_at is null and id > 0;
        if not found then
            mistake := format('from: there is no agent %s to take the notices', left((fields -> 'from')::text, 100));
        end if;
        -- Cut so that it fits an index. Intake refuses one that is too long.
        source := left(fields ->> 'source_id', 500);
    end if;

    if mistake is null and source is not null then
        -- One statement, so that it cannot miss a send that is just moving from the one table to the other.
        sent_as := coalesce(
            (select id from trigger where sender_id = sender and source_id = source),
            -- Serializable transactions that read this table and then add to it would abort one another.
            case when current_setting('transaction_isolation') <> 'serializable' then
                (select trigger_id from sql_send where sender_id = sender and source_id = source limit 1) end);
    end if;

    if mistake is null and sent_as is null and fields ->> 'to' is not null then
        select format('to: there is no agent %s', to_json(left(typed, 100))) into mistake
        from json_array_elements_text(case json_typeof(fields -> 'to')
                 when 'array' then fields -> 'to' else json_build_array(fields -> 'to') end) as typed
        where not exists(select from agent where name = lower(btrim(typed)) and deleted_at is null and id > 0 offset 0)
        limit 1;
    end if;

    if mistake is not null then
        raise invalid_parameter_value using message = 'rouse_send: ' || mistake;
    end if;

    -- As Ids.next makes them: the time, 30 random bits, and four zero bytes for a recipient's number.
    micros := extract(epoch from rouse_now() + (clock_timestamp() - statement_timestamp())) * 1000000;
    sent_as := coalesce(sent_as, (lpad(to_hex(micros / 1000), 12, '0') || to_hex(x'7000'::integer + micros % 1000 * 4)
        || substr(replace(gen_random_uuid()::text, '-', ''), 17, 8) || '00000000')::uuid);

    insert into sql_send (trigger_id, sender_id, size, source_id, body) values (sent_as, sender, size, source, body::text);
    -- The channel and the words that Signals listens for.
    perform pg_notify(case current_schema() when 'public' then 'rouse' else 'rouse_' || md5(current_schema()) end,
                      'sql SQL_SEND 0');
    return sent_as;
end
$$;

-- It runs with its owner's rights, so nothing of the caller's may come first in its search path.
do $$
begin
    execute format('alter function rouse_send set search_path = %I, pg_temp', current_schema());
end
$$;
revoke all on function rouse_send, sql_send_mistake from public;
