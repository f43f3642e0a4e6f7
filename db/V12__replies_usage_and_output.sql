-- The trigger asks for a reply. Kept here so that ending a delivery, or merging it, needs no look at the trigger.
alter table open_delivery add reply boolean not null default false;
