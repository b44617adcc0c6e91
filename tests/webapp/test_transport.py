from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from kombu import Connection

from webapp.jobs.transport import Transport


def test_readers_beside_a_writer_get_each_message_whole_and_once(tmp_path):
    options = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    sent = [{"number": n, "padding": "x" * 50_000} for n in range(300)]

    def channel():
        return Connection("localhost", transport=Transport, transport_options=options).channel()

    def write():
        writer = channel()
        for message in sent:
            writer._put("jobs", message)

    def read(_):
        reader, received = channel(), []
        while not writing.done() or any(tmp_path.iterdir()):
            try:
                received.append(reader._get("jobs"))
            except Empty:
                continue
        return received

    with ThreadPoolExecutor(4) as pool:
        writing = pool.submit(write)
        received = [message for batch in pool.map(read, range(3)) for message in batch]
    assert sorted(received, key=lambda message: message["number"]) == sent
