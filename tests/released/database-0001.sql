BEGIN TRANSACTION;
CREATE TABLE action (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	teacher VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	CONSTRAINT fk_action_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "action" VALUES(1,1,'da77cf5b2458dedf4a5ec44b88417b47','approved');
INSERT INTO "action" VALUES(2,1,'da77cf5b2458dedf4a5ec44b88417b47','approved');
INSERT INTO "action" VALUES(3,1,'da77cf5b2458dedf4a5ec44b88417b47','approved');
INSERT INTO "action" VALUES(4,1,'da77cf5b2458dedf4a5ec44b88417b47','approved');
INSERT INTO "action" VALUES(5,1,'da77cf5b2458dedf4a5ec44b88417b47','approved');
INSERT INTO "action" VALUES(6,1,'da77cf5b2458dedf4a5ec44b88417b47','rejected');
INSERT INTO "action" VALUES(7,1,'da77cf5b2458dedf4a5ec44b88417b47','also_right');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE bank (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	uid VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	deleted_at DATETIME, 
	CONSTRAINT fk_bank_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "bank" VALUES(1,1,'c2bba3ea5f02483aaee774f77b091406','第3課','2027-01-04 16:59:12.727946',NULL);
CREATE TABLE correction (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	action_id INTEGER, 
	content JSON NOT NULL, 
	CONSTRAINT fk_correction_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE, 
	CONSTRAINT fk_correction_action_id FOREIGN KEY(action_id) REFERENCES action (id) ON DELETE SET NULL
);
INSERT INTO "correction" VALUES(1,1,7,'{"kind":"also_right","word":"飲む","other":"着ました","sentence":"のどが渇いたので、水を飲みました。"}');
CREATE TABLE course (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	deployment_id INTEGER, 
	lms_id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	recipe JSON NOT NULL, 
	CONSTRAINT uq_course_deployment_id UNIQUE (deployment_id, lms_id), 
	CONSTRAINT fk_course_deployment_id FOREIGN KEY(deployment_id) REFERENCES deployment (id) ON DELETE CASCADE
);
INSERT INTO "course" VALUES(1,1,'course:3','日本語 3','{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}');
CREATE TABLE deployment (
	id INTEGER NOT NULL, 
	platform_id INTEGER NOT NULL, 
	lms_id VARCHAR NOT NULL, 
	CONSTRAINT pk_deployment PRIMARY KEY (id), 
	CONSTRAINT uq_deployment_platform_id UNIQUE (platform_id, lms_id), 
	CONSTRAINT fk_deployment_platform_id FOREIGN KEY(platform_id) REFERENCES platform (id) ON DELETE CASCADE
);
INSERT INTO "deployment" VALUES(1,1,'1');
INSERT INTO "deployment" VALUES(2,1,'2');
INSERT INTO "deployment" VALUES(3,2,'1');
INSERT INTO "deployment" VALUES(4,2,'2');
CREATE TABLE earlier_question (
	action_id INTEGER NOT NULL, 
	question_id INTEGER NOT NULL, 
	verdict VARCHAR(16) NOT NULL, 
	position BIGINT NOT NULL, 
	rewrite JSON, 
	failure JSON, 
	recipe JSON NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT pk_earlier_question PRIMARY KEY (action_id, question_id), 
	CONSTRAINT fk_earlier_question_action_id FOREIGN KEY(action_id) REFERENCES action (id) ON DELETE CASCADE, 
	CONSTRAINT fk_earlier_question_question_id FOREIGN KEY(question_id) REFERENCES question (id) ON DELETE CASCADE
);
INSERT INTO "earlier_question" VALUES(1,1,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"v","kind":"vocabulary","level":"N5","line":1,"before":"水を","focus":"","after":"。","answer":"飲みました","lemma":"","hint":"drink","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"to drink","credits":["JMdict"],"passage":null,"other_sentences":[],"before_furigana":[{"start":0,"end":1,"reading":"みず"}],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(2,2,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"r","kind":"reading","level":"N2","line":1,"before":"のどが渇いたので、水を","focus":"飲む","after":"。","answer":"のむ","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":["着ました"],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(3,3,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"o","kind":"orthography","level":"N5","line":1,"before":"のどが渇いたので、水を","focus":"のむ","after":"。","answer":"飲む","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"水","lemma":"","source":"","reason":"","feedback":"","furigana":[{"start":0,"end":1,"reading":"みず"}],"warning":"","edit":"","is_checked":true},{"text":"あ","lemma":"","source":"","reason":"","feedback":"ちがう","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(4,5,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":true}','{"id":"p1","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"降った","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雨が降ったので、傘を買った。","start":2,"end":5,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(5,6,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":true}','{"id":"p2","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"傘","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雨が降ったので、傘を買った。","start":8,"end":9,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(6,4,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"j","kind":"particle","level":"N5","line":1,"before":"Ａ：本\nＢ：水","focus":"","after":"。","answer":"を","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(7,9,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"f","kind":"vocabulary","level":"N5","line":1,"before":"のどが渇いたので、水を","focus":"","after":"。","answer":"飲みました","lemma":"飲む","hint":"","key_place":2,"source":"のどが渇いたので、水を【飲みました】。","original":"のどが渇いたので、水を飲みました。","distractors":[{"text":"洗いました","lemma":"洗う","source":"similarity","reason":"Close in meaning.","feedback":"to wash","furigana":[{"start":0,"end":1,"reading":"あら"}],"warning":"It may fit.","edit":"chosen","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":2,"warnings":[{"code":"open_context","message":"Many words could fill this gap."}],"context":"open","also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[{"label":"お茶を飲む。","text":"お茶を【飲む】。"}],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
CREATE TABLE job (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	error VARCHAR NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	line INTEGER, 
	step_count INTEGER NOT NULL, 
	next_step INTEGER NOT NULL, 
	attempts INTEGER NOT NULL, 
	updated_at DATETIME NOT NULL, 
	recipe JSON NOT NULL, 
	options JSON NOT NULL, 
	text VARCHAR NOT NULL, 
	CONSTRAINT fk_job_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "job" VALUES(1,1,'','WAITING',NULL,1,0,0,'2027-01-04 16:59:12.729133','{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"kinds":["vocabulary"],"counts":[],"method":"default","filter_logic":"or","level":null,"count":null,"difficulty":null,"passage":false,"whole_level":false,"spares":7,"seed":0,"furigana":"auto","words":[],"kanji":null,"corrections":[],"picks":[],"used_sentences":[]}','水を【飲む】。');
CREATE TABLE login (
	state VARCHAR NOT NULL, 
	nonce VARCHAR NOT NULL, 
	platform_id INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_login PRIMARY KEY (state), 
	CONSTRAINT fk_login_platform_id FOREIGN KEY(platform_id) REFERENCES platform (id) ON DELETE CASCADE
);
INSERT INTO "login" VALUES('01f423a75382102bf8a1a8d6d6facfdb','48d11caf9cce31a43f165d4adbac5afd',1,'2027-01-04 16:59:12.829002');
CREATE TABLE platform (
	id INTEGER NOT NULL, 
	issuer VARCHAR NOT NULL, 
	client_id VARCHAR NOT NULL, 
	auth_url VARCHAR NOT NULL, 
	token_url VARCHAR NOT NULL, 
	jwks_url VARCHAR NOT NULL, 
	CONSTRAINT pk_platform PRIMARY KEY (id), 
	CONSTRAINT uq_platform_issuer UNIQUE (issuer, client_id)
);
INSERT INTO "platform" VALUES(1,'https://moodle.example.edu','anaume','https://moodle.example.edu/auth','https://moodle.example.edu/token','https://moodle.example.edu/jwks');
INSERT INTO "platform" VALUES(2,'https://moodle.example.edu','other-school','https://moodle.example.edu/auth','https://moodle.example.edu/token','https://moodle.example.edu/jwks');
CREATE TABLE question (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	attempts INTEGER NOT NULL, 
	difficulty INTEGER NOT NULL, 
	changed_at DATETIME NOT NULL, 
	kind VARCHAR NOT NULL, 
	level VARCHAR NOT NULL, 
	sentence VARCHAR NOT NULL, 
	is_doubtful BOOLEAN NOT NULL, 
	is_waiting BOOLEAN NOT NULL, 
	verdict VARCHAR(16) NOT NULL, 
	position BIGINT NOT NULL, 
	rewrite JSON, 
	failure JSON, 
	recipe JSON NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT fk_question_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "question" VALUES(1,1,1,0,3,'2027-01-04 16:59:12.767806','vocabulary','N5','水を飲みました。 飲みました ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"v","kind":"vocabulary","level":"N5","line":1,"before":"水を","focus":"","after":"。","answer":"飲みました","lemma":"","hint":"drink","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"to drink","credits":["JMdict"],"passage":null,"other_sentences":[],"before_furigana":[{"start":0,"end":1,"reading":"みず"}],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(2,1,1,0,3,'2027-01-04 16:59:12.774212','reading','N2','のどが渇いたので、水を飲む。 のむ ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"r","kind":"reading","level":"N2","line":1,"before":"のどが渇いたので、水を","focus":"飲む","after":"。","answer":"のむ","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":["着ました"],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(3,1,1,0,3,'2027-01-04 16:59:12.779265','orthography','N5','のどが渇いたので、水を飲む。 飲む ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"o","kind":"orthography","level":"N5","line":1,"before":"のどが渇いたので、水を","focus":"のむ","after":"。","answer":"飲む","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"水","lemma":"","source":"","reason":"","feedback":"","furigana":[{"start":0,"end":1,"reading":"みず"}],"warning":"","edit":"","is_checked":true},{"text":"あ","lemma":"","source":"","reason":"","feedback":"ちがう","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(4,1,1,0,3,'2027-01-04 16:59:12.793292','particle','N5','Ａ：本
Ｂ：水を。 を ',0,0,'REJECTED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"j","kind":"particle","level":"N5","line":1,"before":"Ａ：本\nＢ：水","focus":"","after":"。","answer":"を","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(5,1,1,0,3,'2027-01-04 16:59:12.783990','vocabulary','N5','降った 降った ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":true}','{"id":"p1","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"降った","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雨が降ったので、傘を買った。","start":2,"end":5,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(6,1,1,0,3,'2027-01-04 16:59:12.788738','vocabulary','N5','傘 傘 ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":true}','{"id":"p2","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"傘","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雨が降ったので、傘を買った。","start":8,"end":9,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(7,1,1,0,3,'2027-01-04 16:59:12.733970','vocabulary','N5','降った 降った ',0,0,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":true}','{"id":"rp1","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"降った","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"水","lemma":"","source":"","reason":"","feedback":"","furigana":[{"start":0,"end":1,"reading":"みず"}],"warning":"","edit":"","is_checked":true},{"text":"あ","lemma":"","source":"","reason":"","feedback":"ちがう","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雪が降った。傘がない。","start":2,"end":5,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(8,1,1,0,3,'2027-01-04 16:59:12.733971','vocabulary','N5','傘 傘 ',0,0,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":true}','{"id":"rp2","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"傘","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"水","lemma":"","source":"","reason":"","feedback":"","furigana":[{"start":0,"end":1,"reading":"みず"}],"warning":"","edit":"","is_checked":true},{"text":"あ","lemma":"","source":"","reason":"","feedback":"ちがう","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雪が降った。傘がない。","start":6,"end":7,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(9,1,2,0,2,'2027-01-04 16:59:12.799616','vocabulary','N5','のどが渇いたので、水を飲みました。 飲みました 飲む',1,0,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"f","kind":"vocabulary","level":"N5","line":1,"before":"のどが渇いたので、水を","focus":"","after":"。","answer":"飲みました","lemma":"飲む","hint":"","key_place":2,"source":"のどが渇いたので、水を【飲みました】。","original":"のどが渇いたので、水を飲みました。","distractors":[{"text":"洗いました","lemma":"洗う","source":"similarity","reason":"Close in meaning.","feedback":"to wash","furigana":[{"start":0,"end":1,"reading":"あら"}],"warning":"It may fit.","edit":"chosen","is_checked":true},{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"chosen","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":2,"warnings":[{"code":"open_context","message":"Many words could fill this gap."}],"context":"open","also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[{"label":"お茶を飲む。","text":"お茶を【飲む】。"}],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
CREATE TABLE skipped_line (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	content JSON NOT NULL, 
	recipe JSON NOT NULL, 
	CONSTRAINT fk_skipped_line_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "skipped_line" VALUES(1,1,'{"line":9,"code":"no_target","message":"No word to test.","text":"はい。","offers":[]}','{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}');
CREATE TABLE snapshot (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	format VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	versions JSON NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT fk_snapshot_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "snapshot" VALUES(1,1,'moodle','2027-01-04 16:59:12.805543','["dd6a835b9aa644170d445cb736833a1c","21c92bff2e071af19156d4dea709bb8c","c3d5d8713c0b76912892533455a334d5","21b9d152023e1b249a035e8747f6d280","2b3dfbcf935e0730f5aed602e5ddf861"]','{"title":"第3課","questions":[{"id":"v","kind":"vocabulary","level":"N5","line":1,"before":"水を","focus":"","after":"。","answer":"飲みました","lemma":"","hint":"drink","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"to drink","credits":["JMdict"],"passage":null,"other_sentences":[],"before_furigana":[{"start":0,"end":1,"reading":"みず"}],"after_furigana":[],"answer_furigana":[]},{"id":"r","kind":"reading","level":"N2","line":1,"before":"のどが渇いたので、水を","focus":"飲む","after":"。","answer":"のむ","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":["着ました"],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]},{"id":"o","kind":"orthography","level":"N5","line":1,"before":"のどが渇いたので、水を","focus":"のむ","after":"。","answer":"飲む","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"水","lemma":"","source":"","reason":"","feedback":"","furigana":[{"start":0,"end":1,"reading":"みず"}],"warning":"","edit":"","is_checked":true},{"text":"あ","lemma":"","source":"","reason":"","feedback":"ちがう","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]},{"id":"p1","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"降った","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雨が降ったので、傘を買った。","start":2,"end":5,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]},{"id":"p2","kind":"vocabulary","level":"N5","line":1,"before":"","focus":"","after":"","answer":"傘","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"洗いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"着ました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"書きました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"","credits":[],"passage":{"text":"雨が降ったので、傘を買った。","start":8,"end":9,"furigana":[],"id":""},"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}],"skipped":[],"id":"c2bba3ea5f02483aaee774f77b091406"}');
CREATE TABLE taught (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	is_kanji BOOLEAN NOT NULL, 
	spelling VARCHAR NOT NULL, 
	reading VARCHAR NOT NULL, 
	lesson INTEGER NOT NULL, 
	CONSTRAINT uq_taught_course_id UNIQUE (course_id, is_kanji, spelling, reading), 
	CONSTRAINT fk_taught_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "taught" VALUES(1,1,1,'山','',1);
INSERT INTO "taught" VALUES(2,1,0,'傘','かさ',1);
CREATE TABLE teaching (
	teacher VARCHAR NOT NULL, 
	course_id INTEGER NOT NULL, 
	until DATETIME NOT NULL, 
	CONSTRAINT pk_teaching PRIMARY KEY (teacher, course_id), 
	CONSTRAINT fk_teaching_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "teaching" VALUES('da77cf5b2458dedf4a5ec44b88417b47',1,'2027-01-05 04:59:12.646364');
CREATE INDEX ix_login_created_at ON login (created_at);
CREATE INDEX ix_bank_course_id ON bank (course_id);
CREATE INDEX ix_job_status ON job (status);
CREATE INDEX ix_job_bank_id ON job (bank_id);
CREATE INDEX ix_skipped_line_bank_id ON skipped_line (bank_id);
CREATE INDEX ix_snapshot_bank_id ON snapshot (bank_id);
CREATE INDEX ix_question_bank_id ON question (bank_id);
CREATE INDEX ix_question_is_waiting ON question (is_waiting);
CREATE INDEX ix_action_bank_id ON action (bank_id);
CREATE INDEX ix_earlier_question_question_id ON earlier_question (question_id);
CREATE INDEX ix_correction_course_id ON correction (course_id);
CREATE INDEX ix_correction_action_id ON correction (action_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('course',1);
INSERT INTO "sqlite_sequence" VALUES('bank',1);
INSERT INTO "sqlite_sequence" VALUES('job',1);
INSERT INTO "sqlite_sequence" VALUES('question',9);
INSERT INTO "sqlite_sequence" VALUES('skipped_line',1);
INSERT INTO "sqlite_sequence" VALUES('action',7);
INSERT INTO "sqlite_sequence" VALUES('correction',1);
INSERT INTO "sqlite_sequence" VALUES('snapshot',1);
INSERT INTO "sqlite_sequence" VALUES('taught',2);
COMMIT;
