BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('ed03d3854c11','{"division": "Open", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}');
INSERT INTO "contexts" VALUES('2056d7d4960e','{"division": "Finals", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'',2,'a1 a3 b2 b1 b1-b2 a1-b2 c2 a1-b1 a3-b2 a1-b2 b3 b1-c2',X'000100010001000100010001',X'00000000000000001E136A396EBC3539D0FB5138C86BEE37C12BDA374AB8C03704F7BF371EA1BF3718B5B43794ECB037',X'BAE29F0016674169',NULL);
INSERT INTO "details" VALUES(68719476737,'',2,'a1 a3 b2 a2 b1 c1 b2-c1 b2-c1 c3',X'000100010001000100',X'0000000000000000E8FA2B39E13A2D3960854138F038CB37F289BE376630B337BD8DAC37',X'D907831553CCF017',NULL);
INSERT INTO "details" VALUES(137438953472,'',2,'a2 c3 c2 c1 c2-c3 a1 b3 b3-c2 b2 a2-b3 a2-b3 a1-b2 b2-c2',X'00010001000100010001000100',X'0000000000000000912D5039477609393CA7043837D588382D9BD137E2156E3869FAC1372D056138093BB8376FE96238D9B0C737',X'D810E3100FB6F440',NULL);
INSERT INTO "details" VALUES(137438953473,'',2,'a2 c3 a3 b3 c1 b1 a1',X'00010001000100',X'000000000000000060791A393C8D1D39BC648B38B6FBD6375CA8C237',X'699B75274B08BF0F',NULL);
INSERT INTO "details" VALUES(206158430208,'',2,'c1 a3 b3 a3-b3 b1 a3-b3 b2',X'00010001000100',X'00000000000000009DA84839599F3439AA793C388910E2377208C937',X'7B47E91DE117E601',NULL);
INSERT INTO "details" VALUES(206158430209,'',2,'c1 a3 a1 a2 a1-a2 b1 b1-c1 b3 a1-b1 a2-b3',X'00010001000100010001',X'00000000000000002F198539B2EE3F39E8EA4E38EEAB9B388FE70938A51B04381E78F43713C5F037',X'6B447506F44DCE0D',NULL);
INSERT INTO "details" VALUES(274877906944,'',2,'a3 b2 a1 c1 c3 b3 b2-c3',X'00010001000100',X'0000000000000000BA710339EACE4739ECB147389B12053809E9F637',X'8283E7285A5F6236',NULL);
INSERT INTO "details" VALUES(274877906945,'',2,'a3 b2 a2 c2 c1 c1-c2 a1',X'00010001000100',X'00000000000000007D0DB938855F4438904E03381F6ADB38CBA89C38',X'9A467560A3A17152',NULL);
INSERT INTO "details" VALUES(343597383680,'',2,'b1 c2 a1 b3 b1-c2 a1-b1 a2 a3 c1 c3',X'00010001000100010001',X'0000000000000000ED3E7A39E3043F39661A2D38DA56BD387E092A3827D81138F6A31C385B0ABA38',X'AC1C2E3C6E559B39',NULL);
INSERT INTO "details" VALUES(343597383681,'',2,'b1 c2 c3 a1 b1-c2 a3 b3 b2 c1',X'000100010001000100',X'00000000000000009A824038FF325D38C2910438A1FE0F38B1491538A40A063822B28C38',X'5B01B32D10167756',NULL);
INSERT INTO "details" VALUES(412316860416,'',2,'b3 b1 b2 a1 b1-b2 a3 c3 a2 c1 b1-b2',X'00010001000100010001',X'0000000000000000501F06394DCF39393370323873D8023837CEEA3777E47938EC1CFB371E787438',X'FC78834FFB070A03',NULL);
INSERT INTO "details" VALUES(412316860417,'',2,'b3 b1 c3 a2 a1 c1',X'000100010001',X'000000000000000033DA4138FE9E883888541038D36A0A39',X'DC179F3F06AC3509',NULL);
INSERT INTO "details" VALUES(481036337152,'',2,'a3 b1 a1 c3 c2 c1 a1-b1 b2',X'0001000100010001',X'00000000000000006A799C3993EA41393477A63822A88238B9043738FAD61638',X'FDD57F5A1105576E',NULL);
INSERT INTO "details" VALUES(481036337153,'',2,'a3 b1 c3 b3 b2 b3-c3 a1',X'00010001000100',X'00000000000000005D199B393D170F39D8B67338939AC438C9FBB238',X'1A4D262393341375',NULL);
INSERT INTO "details" VALUES(549755813888,'',2,'b1 b3 a2 c2 b1-c2 a2-b1 c1 a3 a2-b1 a2-b1 a2-b1 a2-b3',X'000100010001000100010001',X'0000000000000000B87A703952F56939ADC80F395EBE97389CFB5B382704C9386CB1B538ED583638ABEBE338E03B7F39',X'9548C2538A562A38',NULL);
INSERT INTO "details" VALUES(549755813889,'',2,'b1 b3 c2 c3 a2 a1 a2-b3',X'00010001000100',X'0000000000000000202D2039AE0A1F39D6916138C6D812384A370738',X'F1BF7209AEF9920C',NULL);
INSERT INTO "details" VALUES(549755813890,'',2,'c1 b2 b2-c1 b3 c2 a3 b1 b2-b3',X'0001000100010001',X'00000000000000004E827A39A3C82139B0F7A838CF1B0C395A03463823CF3138',X'0F511573C88F2807',NULL);
INSERT INTO "details" VALUES(549755813891,'',2,'c1 b2 a3 b1 b2-c1 c3 b2-c3 b2-c3 a1',X'000100010001000100',X'000000000000000069116C3894D48D382EE92E3800AF0D3800DBEF371516E43725B5F237',X'5A284D29B6A01C4B',NULL);
INSERT INTO "details" VALUES(618475290624,'',2,'a1 b1 c1 b3 c2 a1-b1 b3-c2 a3 a2',X'000100010001000100',X'0000000000000000D41C7D39386A563946B2763823D0AA38894F0838B19F9038E9D00E38',X'081F0A08EBB6225B',NULL);
INSERT INTO "details" VALUES(618475290625,'',2,'a1 b1 a3 c3 c1 a1-b1 c2 c2-c3 c2-c3 b3 a1-b1 b1-c1 a2',X'00010001000100010001000100',X'0000000000000000ABF56D389B55E638A5342038DBEA103811610C381E360C38A7D8F937E4490B3825DD99382476203814D51F38',X'08FD2D1E5104A456',NULL);
INSERT INTO "details" VALUES(618475290626,'',2,'c1 b3 a2 a2-b3 c3 a3 c2',X'00010001000100',X'000000000000000019D18A39C870733958278F385B17DA381FB23D38',X'0C6867035494053E',NULL);
INSERT INTO "details" VALUES(618475290627,'',2,'c1 b3 b2 c3 b2-b3 b2-c1 b2-c1 b1 c2',X'000100010001000100',X'000000000000000067028A3872B4EA3818081A38B6DAA23882120A388AB6013873B0DB37',X'A2170E233DCEAD30',NULL);
INSERT INTO "details" VALUES(687194767360,'',2,'b1 a2 a2-b1 c1 a1 a1-b1 a1-a2 a2-b1 a2-b1 b2',X'00010001000100010001',X'0000000000000000E27D0A3989936239A87FE83828003A3806AF2C38A4158938487C0438F95B0938',X'1049EF047C0E6702',NULL);
INSERT INTO "details" VALUES(687194767361,'',2,'b1 a2 c1 a2-b1 c3 b1-c1 a3',X'00010001000100',X'0000000000000000F0E56538F86107394E812B38DAEDA638F8B41A38',X'1B4B332A67021767',NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('secret','22ededf1db5e334678c61885562ac00789154add0c5a20f2076a465138c84b52');
INSERT INTO "facts" VALUES('manifest','{"name": "Sample event", "arena_version": "1.0.0", "seeded": false, "publish_logs": true, "pin": true, "divisions": [{"terms": {"division": "Open", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}, "context": "ed03d3854c11", "format": "swiss", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "ash", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "beech", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 2, "withdrew": false}, {"member": {"name": "cedar", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 3, "withdrew": false}, {"member": {"name": "elm", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 4, "withdrew": false}, {"member": {"name": "fir", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 5, "withdrew": false}], "rank_by": "elo", "against": [], "pairings": 3, "sources": [], "waits_for": ""}, {"terms": {"division": "Finals", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}, "context": "2056d7d4960e", "format": "knockout", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "elm", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "beech", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 2, "withdrew": false}, {"member": {"name": "cedar", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 3, "withdrew": false}, {"member": {"name": "ash", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 4, "withdrew": false}], "rank_by": "elo", "against": [], "pairings": null, "sources": [["Open", 4]], "waits_for": ""}], "anonymous": false, "people": [{"name": "ash", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["ash"], "problems": []}, {"name": "beech", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["beech"], "problems": []}, {"name": "cedar", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["cedar"], "problems": []}, {"name": "elm", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["elm"], "problems": []}, {"name": "fir", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["fir"], "problems": []}], "takes_submissions": false, "tuning": null}');
INSERT INTO "facts" VALUES('change','141d2415d3817699');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL, points TEXT);
INSERT INTO "games" VALUES(68719476736,1,12,1168666059,NULL);
INSERT INTO "games" VALUES(68719476737,2,9,2315241003,NULL);
INSERT INTO "games" VALUES(137438953472,1,13,700844467,NULL);
INSERT INTO "games" VALUES(137438953473,2,7,2063166326,NULL);
INSERT INTO "games" VALUES(206158430208,1,7,2593966532,NULL);
INSERT INTO "games" VALUES(206158430209,3,10,1862258345,NULL);
INSERT INTO "games" VALUES(274877906944,1,7,903938869,NULL);
INSERT INTO "games" VALUES(274877906945,2,7,2872946704,NULL);
INSERT INTO "games" VALUES(343597383680,4,10,76112734,NULL);
INSERT INTO "games" VALUES(343597383681,2,9,3366663881,NULL);
INSERT INTO "games" VALUES(412316860416,1,10,119328625,NULL);
INSERT INTO "games" VALUES(412316860417,3,6,3067787363,NULL);
INSERT INTO "games" VALUES(481036337152,4,8,145474346,NULL);
INSERT INTO "games" VALUES(481036337153,2,7,4220919053,NULL);
INSERT INTO "games" VALUES(549755813888,1,12,3563039032,NULL);
INSERT INTO "games" VALUES(549755813889,2,7,3608898826,NULL);
INSERT INTO "games" VALUES(549755813890,4,8,2970204873,NULL);
INSERT INTO "games" VALUES(549755813891,2,9,3940559465,NULL);
INSERT INTO "games" VALUES(618475290624,1,9,2151619157,NULL);
INSERT INTO "games" VALUES(618475290625,2,13,4041820560,NULL);
INSERT INTO "games" VALUES(618475290626,1,7,1205986645,NULL);
INSERT INTO "games" VALUES(618475290627,2,9,4013016395,NULL);
INSERT INTO "games" VALUES(687194767360,4,10,1852365296,NULL);
INSERT INTO "games" VALUES(687194767361,2,7,2724628903,NULL);
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'5b0fbddc1632','ed03d3854c11','[["ash","5d9411c897f774af3d6ee157",null],["cedar","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(2,'6065852bbff9','ed03d3854c11','[["beech","5d9411c897f774af3d6ee157",null],["elm","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(3,'03a6ccb30718','ed03d3854c11','[["ash","5d9411c897f774af3d6ee157",null],["fir","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(4,'056be56bb7e6','ed03d3854c11','[["beech","5d9411c897f774af3d6ee157",null],["cedar","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(5,'b9823b123e1c','ed03d3854c11','[["ash","5d9411c897f774af3d6ee157",null],["elm","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(6,'bfa69eade622','ed03d3854c11','[["beech","5d9411c897f774af3d6ee157",null],["fir","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(7,'7e2cb17a3883','2056d7d4960e','[["ash","5d9411c897f774af3d6ee157",null],["elm","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(8,'ae103861ee23','2056d7d4960e','[["beech","5d9411c897f774af3d6ee157",null],["cedar","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(9,'e201476a21df','2056d7d4960e','[["cedar","5d9411c897f774af3d6ee157",null],["elm","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(10,'363b1d9e0b20','2056d7d4960e','[["ash","5d9411c897f774af3d6ee157",null],["beech","5d9411c897f774af3d6ee157",null]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL, more_faults TEXT);
INSERT INTO "ways" VALUES(1,'0,1','1,0','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(2,'1,0','1,0','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(3,'1,0','0,1','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(4,'0,1','0,1','chain',NULL,NULL,1,NULL);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 2;
