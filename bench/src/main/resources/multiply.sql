-- Copies every message that Rouse has stored, each copy a minute further in the past than the next. Columns are read
-- from the catalog, so the copies stay what Rouse itself would have written as its schema changes.

-- An id starts with its time in milliseconds.
create function pg_temp.earlier(id uuid, minutes integer) returns uuid
    language sql immutable
    return (lpad(to_hex(('x' || left(id::text, 8) || substr(id::text, 10, 4))::bit(48)::bigint - minutes * 60000::bigint),
                 12, '0') || substr(id::text, 14))::uuid;

create procedure pg_temp.multiply(target regclass, copies integer)
    language plpgsql as
$$
declare
    names  text;
    copied text;
begin
    select string_agg(quote_ident(attname), ', '),
           string_agg(format(case
               when atttypid = 'uuid'::regtype then 'pg_temp.earlier(%I, minutes)'
               when atttypid = 'timestamptz'::regtype then '%I - make_interval(mins => minutes)'
               when attname in ('source_id', 'thread_key') then '%I || ''-'' || minutes'
               when attname = 'feed' then '1'
               else '%I' end, attname), ', ')
    into names, copied
    from pg_attribute
    where attrelid = target and attnum > 0 and not attisdropped and attidentity = '' and attgenerated = '';

    execute format('create temporary table original as table %s', target);
    for back in reverse copies..1 loop
        execute format('insert into %s (%s) select %s from original, (select $1) as copy(minutes)', target, names, copied)
            using back;
    end loop;
end
$$;
