"""Product families, token audiences, verified course histories, membership details and rosters per quiz."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table, name in (
        ("platform", "product_family"),
        ("platform", "token_audience"),
        ("picker", "deployment_lms_id"),
    ):
        op.add_column(table, sa.Column(name, sa.String, nullable=False, server_default=""))
    for table, name in (
        ("platform", "enforces_history"),
        ("login", "has_failed_proof"),
        ("teaching", "has_ended"),
        ("student", "is_test_user"),
    ):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("teaching", sa.Column("is_section_restricted", sa.Boolean))
    op.add_column("course", sa.Column("verified_history", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "quiz_roster",
        sa.Column(
            "quiz_id",
            sa.Integer,
            sa.ForeignKey("quiz.id", ondelete="CASCADE", name="fk_quiz_roster_quiz_id"),
            primary_key=True,
        ),
        sa.Column("student_ids", sa.JSON, nullable=False),
        sa.Column("read_at", sa.DateTime, nullable=False),
    )
    op.execute(
        "UPDATE platform SET product_family = 'canvas' WHERE issuer IN ('https://canvas.instructure.com', "
        "'https://canvas.beta.instructure.com', 'https://canvas.test.instructure.com') "
        "OR auth_url LIKE '%/api/lti/authorize%'"
    )
    op.execute("UPDATE platform SET product_family = 'moodle' WHERE auth_url LIKE '%/mod/lti/auth.php'")
    op.execute(
        "UPDATE picker SET deployment_lms_id = (SELECT deployment.lms_id FROM deployment "
        "JOIN course ON course.deployment_id = deployment.id WHERE course.id = picker.course_id)"
    )
