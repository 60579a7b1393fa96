-- A SQLite database in the first format. Every release must open it. Never write it again.
BEGIN TRANSACTION;
CREATE TABLE planloop_concepts (
	concept TEXT NOT NULL, 
	stems TEXT NOT NULL, 
	uses INTEGER NOT NULL, 
	PRIMARY KEY (concept)
)
 WITHOUT ROWID

;
INSERT INTO "planloop_concepts" VALUES('backup','backup',1);
INSERT INTO "planloop_concepts" VALUES('connection_pool','connect pool',1);
CREATE TABLE planloop_lesson_concepts (
	concept TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	lesson_id INTEGER NOT NULL, 
	bits BIGINT NOT NULL, 
	PRIMARY KEY (concept, size, lesson_id, bits)
)
 WITHOUT ROWID

;
INSERT INTO "planloop_lesson_concepts" VALUES('backup',2,1,1152921505143717888);
INSERT INTO "planloop_lesson_concepts" VALUES('connection_pool',2,1,1152921505143717888);
CREATE TABLE planloop_lessons (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	fingerprint TEXT NOT NULL, 
	title TEXT NOT NULL, 
	text TEXT NOT NULL, 
	concepts JSON NOT NULL, 
	run_ids JSON NOT NULL, 
	created_at DOUBLE NOT NULL
);
INSERT INTO "planloop_lessons" VALUES(1,'a5ba56771f74cfb8366ce61fa805a746','Back up','Copy it first.','["backup","connection pool"]','["r1"]',1.79819944892799401278e+09);
CREATE TABLE planloop_messages (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	agent_id TEXT NOT NULL, 
	recipient_agent_id TEXT NOT NULL, 
	task_id INTEGER, 
	created_at DOUBLE NOT NULL, 
	text TEXT NOT NULL, 
	FOREIGN KEY(task_id) REFERENCES planloop_tasks (id)
);
INSERT INTO "planloop_messages" VALUES(1,'ana','bo',1,1.79819944892401099205e+09,'Done.');
CREATE TABLE planloop_task_terms (
	term TEXT NOT NULL, 
	task_id INTEGER NOT NULL, 
	weight INTEGER NOT NULL, 
	PRIMARY KEY (term, task_id, weight)
)
 WITHOUT ROWID

;
INSERT INTO "planloop_task_terms" VALUES('#176330eb5bb8e169#',3,448);
INSERT INTO "planloop_task_terms" VALUES('#62ff5cfacde45bde#',3,448);
INSERT INTO "planloop_task_terms" VALUES('#6835ac0952e9ed5b#',3,1000);
INSERT INTO "planloop_task_terms" VALUES('#89c72d8a2cc9df66#',3,448);
INSERT INTO "planloop_task_terms" VALUES('#ae90c35ddaa193a9#',3,448);
INSERT INTO "planloop_task_terms" VALUES('#c2d6c0fe0f914c9e#',3,448);
INSERT INTO "planloop_task_terms" VALUES('#c7f094b109f6551f#',2,1000);
INSERT INTO "planloop_task_terms" VALUES('#f190408c0d66d293#',1,1000);
INSERT INTO "planloop_task_terms" VALUES('draft',1,170);
INSERT INTO "planloop_task_terms" VALUES('expir',1,170);
INSERT INTO "planloop_task_terms" VALUES('five',1,170);
INSERT INTO "planloop_task_terms" VALUES('fix',1,508);
INSERT INTO "planloop_task_terms" VALUES('kettl',3,708);
INSERT INTO "planloop_task_terms" VALUES('login',1,508);
INSERT INTO "planloop_task_terms" VALUES('lose',1,170);
INSERT INTO "planloop_task_terms" VALUES('minut',1,170);
INSERT INTO "planloop_task_terms" VALUES('safari',1,170);
INSERT INTO "planloop_task_terms" VALUES('school',3,708);
INSERT INTO "planloop_task_terms" VALUES('session',1,170);
INSERT INTO "planloop_task_terms" VALUES('timeout',1,508);
INSERT INTO "planloop_task_terms" VALUES('user',1,170);
INSERT INTO "planloop_task_terms" VALUES('修理',2,708);
INSERT INTO "planloop_task_terms" VALUES('水壶',2,708);
CREATE TABLE planloop_tasks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	status TEXT NOT NULL, 
	claimed_by_agent_id TEXT, 
	lease_seconds DOUBLE, 
	lease_expires_at DOUBLE, 
	replaced_by_task_id INTEGER, 
	mission_id TEXT, 
	domain_id TEXT, 
	created_at DOUBLE NOT NULL, 
	title TEXT NOT NULL, 
	terms JSON NOT NULL, 
	"plan" JSON, 
	embedding BLOB, 
	description TEXT NOT NULL, 
	output TEXT, 
	FOREIGN KEY(replaced_by_task_id) REFERENCES planloop_tasks (id)
);
INSERT INTO "planloop_tasks" VALUES(1,'finished','ana',300.0,NULL,NULL,'m1','web',1.79819944889500284192e+09,'Fix the login timeout','{"fix":508,"login":508,"timeout":508,"session":170,"expir":170,"five":170,"minut":170,"safari":170,"user":170,"lose":170,"draft":170}',NULL,NULL,'Sessions expire after five minutes on Safari, so users lose drafts.','{"fixed":true}');
INSERT INTO "planloop_tasks" VALUES(2,'cancelled',NULL,NULL,NULL,3,NULL,NULL,1.79819944890498065953e+09,'修理￿0水壶','{"修理":708,"水壶":708}',NULL,NULL,'',NULL);
INSERT INTO "planloop_tasks" VALUES(3,'claimed','bo',1.0,1.79819944992199945454e+09,NULL,NULL,NULL,1.79819944890799808499e+09,'Kettle school','{"kettl":708,"school":708}','{"title":"Fix-it lessons","summary":"Neighbours learn to mend kettles.","operator":"training","roles":[{"participant":"ana","role":"provider","capabilities":[]},{"participant":"residents","role":"receiver","capabilities":[]}],"edges":[{"from":"ana","type":"teaches","to":"residents","what":""}],"stages":[{"number":1,"action":"teach","by":"","description":""}],"facets":{},"details":null}',NULL,'',NULL);
CREATE TABLE planloop_terms (
	term TEXT NOT NULL, 
	uses INTEGER NOT NULL, 
	PRIMARY KEY (term)
)
 WITHOUT ROWID

;
INSERT INTO "planloop_terms" VALUES('#176330eb5bb8e169#',1);
INSERT INTO "planloop_terms" VALUES('#62ff5cfacde45bde#',1);
INSERT INTO "planloop_terms" VALUES('#6835ac0952e9ed5b#',1);
INSERT INTO "planloop_terms" VALUES('#89c72d8a2cc9df66#',1);
INSERT INTO "planloop_terms" VALUES('#ae90c35ddaa193a9#',1);
INSERT INTO "planloop_terms" VALUES('#c2d6c0fe0f914c9e#',1);
INSERT INTO "planloop_terms" VALUES('#c7f094b109f6551f#',1);
INSERT INTO "planloop_terms" VALUES('#f190408c0d66d293#',1);
INSERT INTO "planloop_terms" VALUES('draft',1);
INSERT INTO "planloop_terms" VALUES('expir',1);
INSERT INTO "planloop_terms" VALUES('five',1);
INSERT INTO "planloop_terms" VALUES('fix',1);
INSERT INTO "planloop_terms" VALUES('kettl',1);
INSERT INTO "planloop_terms" VALUES('login',1);
INSERT INTO "planloop_terms" VALUES('lose',1);
INSERT INTO "planloop_terms" VALUES('minut',1);
INSERT INTO "planloop_terms" VALUES('safari',1);
INSERT INTO "planloop_terms" VALUES('school',1);
INSERT INTO "planloop_terms" VALUES('session',1);
INSERT INTO "planloop_terms" VALUES('timeout',1);
INSERT INTO "planloop_terms" VALUES('user',1);
INSERT INTO "planloop_terms" VALUES('修理',1);
INSERT INTO "planloop_terms" VALUES('水壶',1);
CREATE TABLE planloop_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT planloop_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "planloop_version" VALUES('0001');
CREATE INDEX ix_planloop_tasks_status ON planloop_tasks (status);
CREATE INDEX ix_planloop_tasks_lease_expires_at ON planloop_tasks (lease_expires_at);
CREATE INDEX ix_planloop_messages_recipient_agent_id ON planloop_messages (recipient_agent_id);
CREATE UNIQUE INDEX ix_planloop_lessons_fingerprint ON planloop_lessons (fingerprint);
CREATE INDEX ix_planloop_concepts_stems ON planloop_concepts (stems);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('planloop_tasks',3);
INSERT INTO "sqlite_sequence" VALUES('planloop_messages',1);
INSERT INTO "sqlite_sequence" VALUES('planloop_lessons',1);
COMMIT;
