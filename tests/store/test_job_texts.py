import random
import re
from contextlib import closing

from gateway.store import job_texts, jobs
from gateway.store.database import Database


def test_a_settled_text_leaves_no_copy_while_others_are_still_queued(tmp_path):
    chance, path = random.Random(1), tmp_path / "g.db"
    job = jobs.Job("j", "job", "add", "d", None, None, False, 0, False, None, "r", None, "", 0)
    with closing(Database(path)) as database:
        with database.transaction() as db:
            seq = jobs.create(db, job).seq
            sizes = (chance.choice([3, 10, 40, 200]) for _ in range(1500))
            texts = [
                job_texts.Queued(seq, n, "", "", 0, f"<m{n}>" * k) for n, k in enumerate(sizes)
            ]
            job_texts.enqueue(db, texts)
        chance.shuffle(texts)
        while texts:
            with database.transaction() as db:
                for text in texts[:100]:
                    job_texts.settle(db, text, "added", None)
            del texts[:100]
            database.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            found = {int(n) for n in re.findall(rb"<m(\d+)>", path.read_bytes())}
            assert found == {text.position for text in texts}
