-- With the source id first, the index that refuses repeats also finds one whoever sent it.
drop index trigger_source;
create unique index trigger_source on trigger (source_id, sender_id) where source_id is not null;

create index ended_delivery_type on ended_delivery (type, id) where type <> 'message';
create index workflow_thread on workflow (thread_key, id) where thread_key is not null;
