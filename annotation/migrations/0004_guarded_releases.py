from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_enrol_earlier_workers"),
    ]

    operations = [
        migrations.AddField(
            model_name="release",
            name="guarded",
            field=models.BooleanField(default=False),
        ),
    ]
