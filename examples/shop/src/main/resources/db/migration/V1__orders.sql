create table stock (
    item  text    primary key,
    count integer not null check (count >= 0)
);
insert into stock values ('tea', 1000000), ('saffron', 0);

create table orders (
    id   bigint generated always as identity primary key,
    item text not null references stock
);
