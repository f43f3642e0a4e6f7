-- With the state in it, a list passes over a sender's other deliveries without reading them.
drop index ended_delivery_sender;
create index ended_delivery_sender on ended_delivery (sender_id, id, state);
