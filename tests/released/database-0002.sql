BEGIN TRANSACTION;
CREATE TABLE action (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	teacher VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	CONSTRAINT fk_action_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "action" VALUES(1,1,'5a1bd8b8378528a0b774d075e7f9183e','approved_all');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE answer (
	attempt_id INTEGER NOT NULL, 
	question_id INTEGER NOT NULL, 
	option INTEGER NOT NULL, 
	CONSTRAINT pk_answer PRIMARY KEY (attempt_id, question_id), 
	CONSTRAINT fk_answer_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempt (id) ON DELETE CASCADE, 
	CONSTRAINT fk_answer_question_id FOREIGN KEY(question_id) REFERENCES quiz_question (id) ON DELETE CASCADE
);
INSERT INTO "answer" VALUES(1,1,3);
INSERT INTO "answer" VALUES(1,2,1);
INSERT INTO "answer" VALUES(2,1,3);
INSERT INTO "answer" VALUES(3,2,0);
CREATE TABLE attempt (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	sitting_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	score INTEGER NOT NULL, 
	started_at DATETIME NOT NULL, 
	submitted_at DATETIME, 
	CONSTRAINT uq_attempt_sitting_id UNIQUE (sitting_id, number), 
	CONSTRAINT fk_attempt_sitting_id FOREIGN KEY(sitting_id) REFERENCES sitting (id) ON DELETE CASCADE
);
INSERT INTO "attempt" VALUES(1,1,1,1,'2027-01-04 18:20:18.848952','2027-01-04 18:20:18.863017');
INSERT INTO "attempt" VALUES(2,2,1,1,'2027-01-04 18:20:18.927524','2027-01-04 18:20:18.933376');
INSERT INTO "attempt" VALUES(3,2,2,0,'2027-01-04 18:20:18.939853',NULL);
CREATE TABLE bank (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	uid VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	deleted_at DATETIME, 
	CONSTRAINT fk_bank_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "bank" VALUES(1,1,'9ddbc504d9854c5793b685738b025968','第3課','2027-01-04 18:20:18.712357',NULL);
CREATE TABLE correction (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	action_id INTEGER, 
	content JSON NOT NULL, 
	CONSTRAINT fk_correction_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE, 
	CONSTRAINT fk_correction_action_id FOREIGN KEY(action_id) REFERENCES action (id) ON DELETE SET NULL
);
CREATE TABLE course (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	deployment_id INTEGER, 
	lms_id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	recipe JSON NOT NULL, roster_url VARCHAR, roster_read_at DATETIME, roster_trouble VARCHAR DEFAULT '' NOT NULL, 
	CONSTRAINT uq_course_deployment_id UNIQUE (deployment_id, lms_id), 
	CONSTRAINT fk_course_deployment_id FOREIGN KEY(deployment_id) REFERENCES deployment (id) ON DELETE CASCADE
);
INSERT INTO "course" VALUES(1,1,'course:3','日本語 3','{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','https://moodle.invalid/members/3',NULL,'');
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
INSERT INTO "earlier_question" VALUES(1,1,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"n1","kind":"vocabulary","level":"N5","line":1,"before":"第1文の","focus":"","after":"。","answer":"正1","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ1","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い1","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う1","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 1","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(1,2,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"n2","kind":"vocabulary","level":"N5","line":1,"before":"第2文の","focus":"","after":"。","answer":"正2","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ2","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い2","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う2","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 2","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "earlier_question" VALUES(1,3,'PENDING',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"n3","kind":"vocabulary","level":"N5","line":1,"before":"第3文の","focus":"","after":"。","answer":"正3","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ3","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い3","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う3","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 3","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
CREATE TABLE grade (
	sitting_id INTEGER NOT NULL, 
	delivery VARCHAR(16) NOT NULL, 
	score INTEGER NOT NULL, 
	maximum INTEGER NOT NULL, 
	tries INTEGER NOT NULL, 
	submitted_at DATETIME NOT NULL, 
	next_try_at DATETIME NOT NULL, 
	was_delivered BOOLEAN NOT NULL, 
	cause VARCHAR NOT NULL, 
	lms_said VARCHAR NOT NULL, 
	CONSTRAINT pk_grade PRIMARY KEY (sitting_id), 
	CONSTRAINT fk_grade_sitting_id FOREIGN KEY(sitting_id) REFERENCES sitting (id) ON DELETE CASCADE
);
INSERT INTO "grade" VALUES(1,'SENT',1,2,0,'2027-01-04 18:20:18.863017','2027-01-04 18:20:19.907971',1,'','');
INSERT INTO "grade" VALUES(2,'WAITING',1,2,0,'2027-01-04 18:20:18.933376','2027-01-04 18:20:18.935066',0,'','');
CREATE TABLE invitation (
	digest VARCHAR NOT NULL, 
	until DATETIME NOT NULL, 
	CONSTRAINT pk_invitation PRIMARY KEY (digest)
);
INSERT INTO "invitation" VALUES('5f1af1548256f93662092165ea8ae5a0a7d9b154c5cf95c331530600a1d62f88','2027-01-11 18:20:18.957017');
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
INSERT INTO "job" VALUES(1,1,'','WAITING',NULL,1,0,0,'2027-01-04 18:20:18.713184','{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"kinds":["vocabulary"],"counts":[],"method":"default","filter_logic":"or","level":null,"count":null,"difficulty":null,"passage":false,"whole_level":false,"spares":7,"seed":0,"furigana":"auto","words":[],"kanji":null,"corrections":[],"picks":[],"used_sentences":[]}','水を【飲む】。');
CREATE TABLE login (
	state VARCHAR NOT NULL, 
	nonce VARCHAR NOT NULL, 
	platform_id INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, proof VARCHAR DEFAULT '' NOT NULL, parameters JSON DEFAULT '{}' NOT NULL, 
	CONSTRAINT pk_login PRIMARY KEY (state), 
	CONSTRAINT fk_login_platform_id FOREIGN KEY(platform_id) REFERENCES platform (id) ON DELETE CASCADE
);
CREATE TABLE picker (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	teacher VARCHAR NOT NULL, 
	settings JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT fk_picker_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "picker" VALUES(1,1,'5a1bd8b8378528a0b774d075e7f9183e','{"deep_link_return_url":"https://moodle.invalid/return?course=3","accept_types":["ltiResourceLink"],"data":"opaque"}','2027-01-04 18:20:18.737593');
CREATE TABLE platform (
	id INTEGER NOT NULL, 
	issuer VARCHAR NOT NULL, 
	client_id VARCHAR NOT NULL, 
	auth_url VARCHAR NOT NULL, 
	token_url VARCHAR NOT NULL, 
	jwks_url VARCHAR NOT NULL, lms_urls JSON DEFAULT '[]' NOT NULL, any_deployment BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_platform PRIMARY KEY (id), 
	CONSTRAINT uq_platform_issuer UNIQUE (issuer, client_id)
);
INSERT INTO "platform" VALUES(1,'https://moodle.invalid','anaume','https://moodle.invalid/auth','https://moodle.invalid/token','https://moodle.invalid/jwks','[]',0);
INSERT INTO "platform" VALUES(2,'https://moodle.invalid','other-school','https://moodle.invalid/auth','https://moodle.invalid/token','https://moodle.invalid/jwks','[]',0);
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
INSERT INTO "question" VALUES(1,1,1,0,3,'2027-01-04 18:20:18.727759','vocabulary','N5','第1文の正1。 正1 ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"n1","kind":"vocabulary","level":"N5","line":1,"before":"第1文の","focus":"","after":"。","answer":"正1","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ1","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い1","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う1","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 1","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(2,1,1,0,3,'2027-01-04 18:20:18.727765','vocabulary','N5','第2文の正2。 正2 ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"n2","kind":"vocabulary","level":"N5","line":1,"before":"第2文の","focus":"","after":"。","answer":"正2","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ2","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い2","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う2","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 2","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "question" VALUES(3,1,1,0,3,'2027-01-04 18:20:18.727767','vocabulary','N5','第3文の正3。 正3 ',0,0,'APPROVED',0,NULL,NULL,'{"kinds":["vocabulary"],"jlpt":false,"count":null,"level":null,"lesson":null,"difficulty":null,"furigana":"auto","passage":false}','{"id":"n3","kind":"vocabulary","level":"N5","line":1,"before":"第3文の","focus":"","after":"。","answer":"正3","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ3","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い3","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う3","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 3","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
CREATE TABLE quiz (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	reference VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	link_id VARCHAR, 
	line_item_url VARCHAR, 
	are_grades_paused BOOLEAN NOT NULL, 
	rules JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT uq_quiz_reference UNIQUE (reference, course_id, link_id), 
	CONSTRAINT fk_quiz_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "quiz" VALUES(1,1,'1283827c493f4940892f1bb33e39cf8d','第3課','link-1','https://moodle.invalid/columns/3/link-1?type_id=1',0,'{"closes_at":"2099-01-01T00:00:00","attempts":2}','2027-01-04 18:20:18.778137');
CREATE TABLE quiz_question (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	quiz_id INTEGER NOT NULL, 
	source_id INTEGER, 
	position INTEGER NOT NULL, 
	is_dropped BOOLEAN NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT fk_quiz_question_quiz_id FOREIGN KEY(quiz_id) REFERENCES quiz (id) ON DELETE CASCADE, 
	CONSTRAINT fk_quiz_question_source_id FOREIGN KEY(source_id) REFERENCES question (id) ON DELETE SET NULL
);
INSERT INTO "quiz_question" VALUES(1,1,1,0,0,'{"id":"n1","kind":"vocabulary","level":"N5","line":1,"before":"第1文の","focus":"","after":"。","answer":"正1","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ1","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い1","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う1","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 1","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "quiz_question" VALUES(2,1,2,1,0,'{"id":"n2","kind":"vocabulary","level":"N5","line":1,"before":"第2文の","focus":"","after":"。","answer":"正2","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ2","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い2","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う2","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 2","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
INSERT INTO "quiz_question" VALUES(3,1,3,2,1,'{"id":"n3","kind":"vocabulary","level":"N5","line":1,"before":"第3文の","focus":"","after":"。","answer":"正3","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ3","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い3","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う3","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 3","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}');
CREATE TABLE report (
	question_id INTEGER NOT NULL, 
	student_id INTEGER NOT NULL, 
	text VARCHAR NOT NULL, 
	CONSTRAINT pk_report PRIMARY KEY (question_id, student_id), 
	CONSTRAINT fk_report_question_id FOREIGN KEY(question_id) REFERENCES quiz_question (id) ON DELETE CASCADE, 
	CONSTRAINT fk_report_student_id FOREIGN KEY(student_id) REFERENCES student (id) ON DELETE CASCADE
);
INSERT INTO "report" VALUES(2,1,'むずかしい');
CREATE TABLE sitting (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	quiz_id INTEGER NOT NULL, 
	student_id INTEGER NOT NULL, 
	seed VARCHAR NOT NULL, 
	extra_minutes INTEGER NOT NULL, 
	extra_attempts INTEGER NOT NULL, 
	CONSTRAINT uq_sitting_quiz_id UNIQUE (quiz_id, student_id), 
	CONSTRAINT fk_sitting_quiz_id FOREIGN KEY(quiz_id) REFERENCES quiz (id) ON DELETE CASCADE, 
	CONSTRAINT fk_sitting_student_id FOREIGN KEY(student_id) REFERENCES student (id) ON DELETE CASCADE
);
INSERT INTO "sitting" VALUES(1,1,1,'d8d037b2412c81ff30c6e45af25554fa',0,0);
INSERT INTO "sitting" VALUES(2,1,2,'7e3481dedde1ee9480a44d52735301d9',30,1);
CREATE TABLE skipped_line (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	content JSON NOT NULL, 
	recipe JSON NOT NULL, 
	CONSTRAINT fk_skipped_line_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
CREATE TABLE snapshot (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bank_id INTEGER NOT NULL, 
	format VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	versions JSON NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT fk_snapshot_bank_id FOREIGN KEY(bank_id) REFERENCES bank (id) ON DELETE CASCADE
);
INSERT INTO "snapshot" VALUES(1,1,'moodle','2027-01-04 18:20:18.952936','["a126a51628c1fe87d7f3e06879ef67be","44d95116d11755617daac72d617587e3","d8c53f80dfd5477eda78feeb042e9eba"]','{"title":"第3課","questions":[{"id":"n1","kind":"vocabulary","level":"N5","line":1,"before":"第1文の","focus":"","after":"。","answer":"正1","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ1","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い1","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う1","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 1","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]},{"id":"n2","kind":"vocabulary","level":"N5","line":1,"before":"第2文の","focus":"","after":"。","answer":"正2","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ2","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い2","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う2","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 2","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]},{"id":"n3","kind":"vocabulary","level":"N5","line":1,"before":"第3文の","focus":"","after":"。","answer":"正3","lemma":"","hint":"","key_place":null,"source":"","original":"","distractors":[{"text":"あ3","lemma":"","source":"","reason":"","feedback":"why not あ","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"い3","lemma":"","source":"","reason":"","feedback":"why not い","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"う3","lemma":"","source":"","reason":"","feedback":"why not う","furigana":[],"warning":"","edit":"","is_checked":true}],"spares":[{"text":"歌いました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true},{"text":"消しました","lemma":"","source":"","reason":"","feedback":"","furigana":[],"warning":"","edit":"","is_checked":true}],"difficulty":3,"warnings":[],"context":null,"also_accepted":[],"feedback":"meaning 3","credits":[],"passage":null,"other_sentences":[],"before_furigana":[],"after_furigana":[],"answer_furigana":[]}],"skipped":[],"id":"9ddbc504d9854c5793b685738b025968"}');
CREATE TABLE student (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	lms_id VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	is_enrolled BOOLEAN NOT NULL, 
	seen_at DATETIME NOT NULL, 
	CONSTRAINT uq_student_course_id UNIQUE (course_id, lms_id), 
	CONSTRAINT fk_student_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "student" VALUES(1,1,'21','山田',1,'2027-01-04 18:20:18.828108');
INSERT INTO "student" VALUES(2,1,'22','',1,'2027-01-04 18:20:18.919016');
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
CREATE TABLE teaching (
	teacher VARCHAR NOT NULL, 
	course_id INTEGER NOT NULL, 
	until DATETIME NOT NULL, 
	CONSTRAINT pk_teaching PRIMARY KEY (teacher, course_id), 
	CONSTRAINT fk_teaching_course_id FOREIGN KEY(course_id) REFERENCES course (id) ON DELETE CASCADE
);
INSERT INTO "teaching" VALUES('5a1bd8b8378528a0b774d075e7f9183e',1,'2027-01-05 06:20:18.736018');
CREATE INDEX ix_login_created_at ON login (created_at);
CREATE INDEX ix_bank_course_id ON bank (course_id);
CREATE INDEX ix_job_status ON job (status);
CREATE INDEX ix_job_bank_id ON job (bank_id);
CREATE INDEX ix_skipped_line_bank_id ON skipped_line (bank_id);
CREATE INDEX ix_snapshot_bank_id ON snapshot (bank_id);
CREATE INDEX ix_question_is_waiting ON question (is_waiting);
CREATE INDEX ix_question_bank_id ON question (bank_id);
CREATE INDEX ix_action_bank_id ON action (bank_id);
CREATE INDEX ix_earlier_question_question_id ON earlier_question (question_id);
CREATE INDEX ix_correction_course_id ON correction (course_id);
CREATE INDEX ix_correction_action_id ON correction (action_id);
CREATE INDEX ix_picker_course_id ON picker (course_id);
CREATE INDEX ix_quiz_course_id ON quiz (course_id);
CREATE INDEX ix_quiz_question_quiz_id ON quiz_question (quiz_id);
CREATE INDEX ix_quiz_question_source_id ON quiz_question (source_id);
CREATE INDEX ix_sitting_student_id ON sitting (student_id);
CREATE INDEX ix_attempt_submitted_at ON attempt (submitted_at);
CREATE INDEX ix_answer_question_id ON answer (question_id);
CREATE INDEX ix_report_student_id ON report (student_id);
CREATE INDEX ix_grade_delivery ON grade (delivery);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('course',1);
INSERT INTO "sqlite_sequence" VALUES('bank',1);
INSERT INTO "sqlite_sequence" VALUES('job',1);
INSERT INTO "sqlite_sequence" VALUES('question',3);
INSERT INTO "sqlite_sequence" VALUES('action',1);
INSERT INTO "sqlite_sequence" VALUES('picker',1);
INSERT INTO "sqlite_sequence" VALUES('quiz',1);
INSERT INTO "sqlite_sequence" VALUES('quiz_question',3);
INSERT INTO "sqlite_sequence" VALUES('student',2);
INSERT INTO "sqlite_sequence" VALUES('sitting',3);
INSERT INTO "sqlite_sequence" VALUES('attempt',3);
INSERT INTO "sqlite_sequence" VALUES('snapshot',1);
COMMIT;
