from lxml import html

from exporters import json_bank
from lti_app.models import GenerationSettings, StoredQuestion, build_question_columns
from tests.support.banks import make_question


class BrowserClient:
    """A Flask test client that acts as a browser without JavaScript."""

    def __init__(self, app, lms):
        self.client = app.test_client()
        self.lms = lms
        self.csrf_token = ""

    def start_launch(self, client_id="anaume", **user):
        redirect = self.client.get(self.lms.build_login_url("http://localhost", client_id))
        return self.lms.build_launch_form(redirect.location, **user)

    def finish_launch(self, form):
        return self.client.post("/lti/launch", data=form)

    def launch(self, **user):
        self.home = self.finish_launch(self.start_launch(**user)).location
        if self.home:
            tokens = (self.get_page(url).xpath("//*[@name='csrf_token']/@value") for url in (self.home, "/"))
            self.csrf_token = next(filter(None, tokens))[0]
        return self

    def get_page(self, url):
        response = self.client.get(url, follow_redirects=True)
        assert response.status_code == 200
        return html.fromstring(response.text)

    def post(self, url, **fields):
        return self.client.post(url, data={"csrf_token": self.csrf_token, **fields})

    def submit_text(self, text, **fields):
        """Submit the new-bank form with `text`, and return the bank's URL."""
        return self.post(self.home, text=text, **{"kind": "vocabulary"} | fields).location

    def create_bank(self, database, *questions, title="第3課"):
        """Create a bank with a queued job and `questions` stored unchanged, and return its URL."""
        url = self.submit_text("水を【飲む】。", title=title)
        for content in questions or [make_question()]:
            settings = GenerationSettings(passage=content.passage is not None)
            database.add(
                StoredQuestion(bank_id=int(url.rpartition("/")[2]), recipe=settings, **build_question_columns(content))
            )
        database.commit()
        return url

    def get_card(self, bank_url, question_id, panel=""):
        return self.get_page(f"{bank_url}/questions/{question_id}?panel={panel}").find_class("question")[0]

    def post_action(self, bank_url, question_id, action, **fields):
        """Post `action` on the current revision of question `question_id`."""
        revision_url = self.get_card(bank_url, question_id).find(".//form").action.rpartition("/")[0]
        return self.post(f"{revision_url}/{action}", **fields)

    def approve(self, bank_url, *question_ids, **fields):
        """Approve each of `question_ids`, and return the status codes."""
        return [
            self.post_action(bank_url, question_id, "verdict", verdict="approved", **fields).status_code
            for question_id in question_ids
        ]

    def download(self, bank_url, **fields):
        return self.client.get(self.post(f"{bank_url}/downloads", **fields).location)

    def read_download(self, bank_url):
        return json_bank.read_bank(self.download(bank_url, format="json").data).questions

    def get_options(self, bank_url, question_id):
        return {link.text_content() for link in self.get_card(bank_url, question_id).find_class("option")}
