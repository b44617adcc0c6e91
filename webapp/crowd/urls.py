from django.urls import path

from webapp.crowd import erasure, gold, pay, reports, review, workers

urlpatterns = [
    path("campaigns/<int:pk>/review/", review.review, name="campaign-review"),
    path("campaigns/<int:pk>/reports/", reports.reports, name="campaign-reports"),
    path("campaigns/<int:pk>/workers/", workers.workers, name="campaign-workers"),
    path("campaigns/<int:pk>/codes/", workers.codes, name="campaign-codes"),
    path("campaigns/<int:pk>/gold/", gold.overview, name="campaign-gold"),
    path("campaigns/<int:pk>/gold/find/", gold.from_references, name="campaign-gold-find"),
    path("campaigns/<int:pk>/gold/choose/", gold.choose, name="campaign-gold-choose"),
    path("campaigns/<int:pk>/gold/<int:item>/", gold.edit, name="campaign-gold-item"),
    path("campaigns/<int:pk>/pay/", pay.overview, name="campaign-pay"),
    path("payouts/<int:pk>/paid/", pay.mark_paid, name="payout-paid"),
    path("payouts/<int:pk>/discard/", pay.discard, name="payout-discard"),
    path("payouts/<int:pk>/<slug:file>/", pay.download, name="payout-file"),
    path("workers/<int:pk>/", workers.worker, name="worker"),
    path("workers/<int:pk>/erase/", erasure.ask, name="worker-erase"),
]
