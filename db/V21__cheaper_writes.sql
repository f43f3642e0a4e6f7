-- Not inlined, so that a statement which seldom needs it does not prepare it each time.
create function array_except(these uuid[], those uuid[]) returns uuid[]
    language plpgsql immutable as
$$
begin
    return array(select unnest(these) except select unnest(those));
end
$$;

-- Without lz4, compressing a large message takes longer than all else that is done with it.
do $$
begin
    if (select attcompression <> 'l' from pg_attribute where attrelid = 'trigger'::regclass and attname = 'payload') then
        alter table trigger alter content set storage external, alter payload set storage external;
    end if;
end
$$;
